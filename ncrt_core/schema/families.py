"""Grouping classes by attack family, or as attack against benign."""

import re
from typing import get_args

from ncrt_core.errors import InputError
from ncrt_core.io.names import compact, in_quotes
from ncrt_core.schema.labelled_table import Families
from ncrt_core.schema.options import Grouping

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
    "Botnet": "bot|botnet.*",
    "Infiltration": "infilt(e)?ration.*",
}


def group_classes(names: tuple[str, ...], grouping: Grouping, benign: str | None) -> Families:
    """A class of no known family is a family of its own."""
    if grouping not in get_args(Grouping):
        raise InputError(
            f'There is no grouping "{grouping}". Choose {in_quotes(get_args(Grouping))}.'
        )
    if grouping == "binary" and benign is None:
        raise InputError(
            "Attack against benign needs a benign class.",
            command=f"Name one of {in_quotes(names)} (--benign).",
            dashboard="Choose it under “Benign class” on the Data page first.",
        )

    def family(name: str) -> str:
        if grouping == "detailed" or name == benign:
            return name
        if grouping == "binary":
            return "Other" if benign == "Attack" else "Attack"
        key = compact(name)
        return next((f for f, members in FAMILIES.items() if re.fullmatch(members, key)), name)

    return Families.named([family(name) for name in names])
