"""Grouping classes by attack family, or as attack against benign."""

import re
from typing import get_args

from ncrt_core.errors import InputError
from ncrt_core.io.names import compact, in_quotes, words
from ncrt_core.schema.labelled_table import Families
from ncrt_core.schema.options import Grouping
from ncrt_core.schema.vocabulary import ATTACK_WORDS

# Patterns for a whole label, in lower case and with only its letters and digits.
FAMILIES = {
    "DoS": "apache2|back|land|mailbomb|neptune|pod|processtable|smurf|teardrop|udpstorm|worm"
    "|dos.*|heartbleed",
    "DDoS": "ddos.*",
    "Probe": "ipsweep|mscan|nmap|portsweep|saint|satan|probe",
    "R2L": "ftpwrite|guesspasswd|imap|multihop|named|phf|sendmail|snmpgetattack|snmpguess|spy"
    "|warezclient|warezmaster|xlock|xsnoop|r2l",
    "U2R": "bufferoverflow|httptunnel|loadmodule|perl|ps|rootkit|sqlattack|xterm|u2r",
    "Port scan": "portscan.*",
    "Web attack": "webattack.*|bruteforce(web|xss)|sqlinjection",
    "Brute force": "(ftp|ssh)(patator|bruteforce).*|bruteforce",
    "Botnet": "bot|(flow(from|to))?botnet.*",
    "Infiltration": "infilt(e)?ration.*",
}


def names_an_attack(label: str) -> bool:
    return compact(label) in ATTACK_WORDS or _family_of(label) is not None


def _family_of(label: str) -> str | None:
    key = compact(label)
    return next((family for family, names in FAMILIES.items() if re.fullmatch(names, key)), None)


def is_background(label: str) -> bool:
    """Traffic that was captured beside the labelled hosts', and that nobody vouches for."""
    return "background" in words(label)


def group_classes(names: tuple[str, ...], grouping: Grouping, benign: tuple[str, ...]) -> Families:
    """A class of no known family is a family of its own."""
    if grouping not in get_args(Grouping):
        raise InputError(
            f'There is no grouping "{grouping}". Choose {in_quotes(get_args(Grouping))}.'
        )
    if grouping == "binary" and names and not benign:
        raise InputError(
            "Attack against benign needs a benign class.",
            command=f"Name one of {in_quotes(names)} (--benign).",
            dashboard="Choose it under “Benign classes” on the Data page first.",
        )
    harmless = benign[0] if len(benign) == 1 else "Benign"

    def family(name: str) -> str:
        if grouping == "detailed":
            return name
        if name in benign:
            return harmless
        if is_background(name):
            found = "Background"
        elif grouping == "binary":
            found = "Attack"
        else:
            found = _family_of(name) or name
        return "Other" if benign and found == harmless else found

    return Families.named([family(name) for name in names])
