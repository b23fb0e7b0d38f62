"""What the names of columns and classes say. Patterns match a name's letters and digits."""

import re

from ncrt_core.io.cells import PLACEHOLDERS
from ncrt_core.io.names import compact, holds_label_word, words
from ncrt_core.schema.families import FAMILIES

MEANS_NO_LABEL = PLACEHOLDERS | {
    *("needmanuallabel", "need manual label", "no label", "nolabel", "no_label"),
    *("unlabelled", "unlabeled", "tbd", "todo"),
}
BENIGN_WORDS = ("benign", "normal", "benigntraffic", "normaltraffic", "legitimate")
BENIGN_CODES = ("0", "0.0", "false", "none")

_END = r"(src|source|dst|dest|destination|orig|resp|client|server|local|remote)"
_HOST = r"(ip(v[46])?(addr(ess)?)?|mac(addr(ess)?)?|addr(ess)?)"
_LAYER = r"(ip(v[46])?|eth|l[234]|tcp|udp|id|arp)"
_MOMENT = r"(start|end|stop|first|last|begin)"
_UNIT = r"(time(stamp)?|ts|date|seen|switched|(milli|micro|nano)?sec(ond)?s|ms|utc)"

CONTEXT_NAMES = {
    "a row or flow id": (
        r"id|idx|index|no|nr|unnamed\d+|indexlevel\d+|level0|u?uid|guid|pkseqid|framenumber"
        r"|(row|record|line|serial|sample)(id|no|num|number|index)|row"
        r"|(flow|conn|connection|session|community|event|stream)(u?id|key|index)"
    ),
    "an address": (
        rf"{_LAYER}?{_END}{_HOST}\d?|{_HOST}{_END}(host)?|ethsrc|ethdst|id(orig|resp)h"
        rf"|[sd](addr|mac|ip)|{_HOST}"
    ),
    "a source port, which is picked at random": (
        rf"{_LAYER}?(src|source|orig|client|s)(transport)?(port|pt)(number|num|no)?"
        r"|port(src|source)|idorigp"
    ),
    "a time": (
        r"ts|time|date|datetime|.*timestamp(utc|ms)?|[sl]time|epoch|frametime(epoch|relative)?"
        rf"|(date|time){_MOMENT}(seen)?|(flow|bidirectional|src2dst|dst2src)?{_MOMENT}{_UNIT}+"
        rf"|flow{_MOMENT}"
    ),
    "a score that was worked out from the label": r"difficulty(level|score)?",
    "where the row came from": r"dataset|(source|src|pcap)?file(name)?|sourcefile\d+",
    "added by an earlier export": r"ncrt.+",
}

_PLAIN_LABEL = re.compile(
    r"(labels?|class(es)?|attacks?|malicious|malware|anomaly|intrusion|threat|benign"
    r"|cat|category|subcategory|type|family|name|sub|detail(ed)?|binary|bin|multi|is|attempted"
    r"|coarse|fine|flag|id|code|num|encoded|target|\d)+"
)
_NEEDS_EVIDENCE = re.compile(r"(cat|category|type|family|target|outcome|verdict)\d?")
_SAYS_LABEL = re.compile(
    r"label|class|attack|malicious|malware|anomaly|intrusion|threat|benign|attempted|subcategory"
)
_ATTACK_WORDS = "attack|malicious|malware|anomaly|anomalous|abnormal|intrusion"
_MEASURES = {
    *("count", "cnt", "len", "length", "rate", "ratio", "mean", "avg", "average", "max", "min"),
    *("std", "bytes", "packets", "pkts", "duration", "entropy", "size", "score", "labels"),
    *("qclass", "mpls", "flow", "dns"),
}
_OPINIONS = {
    *("original", "orig", "old", "previous", "prev", "given", "noisy", "true", "truth", "clean"),
    *("proposed", "predicted", "pred", "prediction", "suggested"),
}


def is_plain_label_name(name: str) -> bool:
    """`attack_cat` or `is_malicious`: words for a label, and no others."""
    key = compact(name)
    return bool(_PLAIN_LABEL.fullmatch(key) and _SAYS_LABEL.search(key))


def names_a_label(name: str) -> bool:
    """`label_by_snort`, but not `dns_label_count`."""
    own = set(words(name))
    return is_plain_label_name(name) or (bool(own & {"label", "attack"}) and not own & _MEASURES)


def may_name_a_label(name: str) -> bool:
    """`type` or `traffic_class`: a label in one table and a feature in another."""
    hinted = holds_label_word(name) or _NEEDS_EVIDENCE.fullmatch(compact(name))
    return bool(hinted) and not _MEASURES.intersection(words(name))


def names_an_opinion(name: str) -> bool:
    """`original_label` records what somebody said, so a new label does not contradict it."""
    return bool(_OPINIONS.intersection(words(name))) or compact(name).startswith("ncrt")


def names_an_attack(label: str) -> bool:
    key = compact(label)
    return any(re.fullmatch(names, key) for names in (_ATTACK_WORDS, *FAMILIES.values()))


def context_by_name(name: str) -> str | None:
    key = compact(name)
    return next((why for why, names in CONTEXT_NAMES.items() if re.fullmatch(names, key)), None)
