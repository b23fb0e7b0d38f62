"""What the names of columns and classes say, by the words in `known_columns.toml`."""

import re
from functools import lru_cache
from itertools import takewhile

from ncrt_core.io.cells import PLACEHOLDERS
from ncrt_core.io.limits import MAX_COLUMNS
from ncrt_core.io.names import compact, holds_label_word, words
from ncrt_core.known_columns import KNOWN, pattern

MEANS_NO_LABEL = PLACEHOLDERS | KNOWN.labels.unset
BENIGN_WORDS = tuple(KNOWN.labels.benign.split())
BENIGN_CODES = tuple(KNOWN.labels.benign_codes.split())
ATTACK_WORDS = frozenset(KNOWN.labels.attack.split())
DETECTOR, REMARK = "a detector's verdict or score", "somebody's remarks"

_WORDS = {kind: frozenset(text.split()) for kind, text in KNOWN.words.items()}
_PORT = KNOWN.fields["source_port"].context  # `src_port_entropy` is no port
_CONTEXT = [
    *KNOWN.context.items(),
    *((field.context, field.names) for field in KNOWN.fields.values() if field.context),
]


def has_word(name: str, *kinds: str) -> bool:
    return not _kinds_in(name).isdisjoint(kinds)


@lru_cache(maxsize=MAX_COLUMNS)
def _kinds_in(name: str) -> frozenset[str]:
    own = words(name)
    return frozenset(kind for kind, known in _WORDS.items() if not known.isdisjoint(own))


def is_plain_label_name(name: str) -> bool:
    """`attack_cat` or `is_malicious`: words for a label, and no others."""
    key, known = compact(name), KNOWN.labels
    return bool(pattern(known.plain_name).fullmatch(key) and pattern(known.says_label).search(key))


def names_a_label(name: str) -> bool:
    """`label_by_snort`, but not `dns_label_count`."""
    says_so = bool({"label", "attack"}.intersection(words(name)))
    return is_plain_label_name(name) or (says_so and not has_word(name, "measure"))


def may_name_a_label(name: str) -> bool:
    """`type` or `traffic_class`: a label in one table and a feature in another."""
    if holds_label_word(name):
        return not names_a_measurement(name) or names_a_label(name)
    return _is_likely(name)


def _is_likely(name: str) -> bool:
    return bool(pattern(KNOWN.labels.likely_name).fullmatch(compact(name)))


def hints_at_a_label(name: str) -> bool:
    """Those too, and names as vague as `result`."""
    is_vague = pattern(KNOWN.labels.possible_name).fullmatch(compact(name))
    return may_name_a_label(name) or bool(is_vague)


def names_a_measurement(name: str) -> bool:
    return has_word(name, "measure", "traffic")


def names_an_attack_flag(name: str) -> bool:
    """`label` or `is_attack`, where 0 is benign; not `is_benign` or `is_ddos`."""
    return bool(pattern(KNOWN.labels.attack_flag).fullmatch(compact(name)))


def names_an_opinion(name: str) -> bool:
    """`original_label` records what somebody said, so a new label does not contradict it."""
    return has_word(name, "opinion") or names_a_detector(name) or compact(name).startswith("ncrt")


def names_a_detector(name: str) -> bool:
    before = takewhile(lambda word: word not in _WORDS["traffic"], words(name))
    is_weakly_named = _WORDS["maybe_detector"].intersection(before) and not _is_likely(name)
    return has_word(name, "detector") or bool(is_weakly_named)


def is_numbered(name: str) -> bool:
    """As the columns of a file or a matrix with no header are."""
    return bool(re.fullmatch(r"(column)?\d+", compact(name)))


def context_by_name(name: str) -> str | None:
    key = compact(name)
    for reason, names in _CONTEXT:
        if pattern(names).fullmatch(key) and not (reason == _PORT and has_word(name, "measure")):
            return reason
    if names_a_detector(name):
        return DETECTOR
    return REMARK if has_word(name, "remark") and not has_word(name, "traffic") else None
