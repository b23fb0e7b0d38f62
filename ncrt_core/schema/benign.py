"""Which classes are harmless traffic."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ncrt_core.arrays import UNLABELLED
from ncrt_core.io.names import compact, find_name, words
from ncrt_core.known_columns import Tool
from ncrt_core.schema import vocabulary
from ncrt_core.schema.families import is_background, names_an_attack
from ncrt_core.schema.label_columns import LabelColumns
from ncrt_core.schema.labelled_table import Labels
from ncrt_core.schema.labels import called_benign, class_meant

_NEARLY_ALL = 0.9
_DENIALS = {"not", "non", "no", "un"}


def chosen_benign(labels: Labels, wanted: Sequence[str], *, where: str) -> tuple[str, ...]:
    def meant(text: str) -> str:
        code = class_meant(text, labels)
        if code is None:
            return find_name(text, labels.names, where=where, kind="class")
        return labels.names[code]

    return tuple(dict.fromkeys(map(meant, wanted)))


def guess_benign(
    labels: Labels, columns: LabelColumns, seconds: Sequence[str], tool: Tool | None
) -> tuple[str, ...]:
    """The class that is called so comes first, and then the largest."""
    if tool and tool.benign and set(labels.names) <= {tool.benign, *tool.attacks}:
        return tuple(name for name in labels.names if name == tool.benign)
    called = called_benign(labels.names)
    is_worded = called is not None and compact(called) in vocabulary.BENIGN_WORDS
    found = _by_coarse_label(labels, columns, seconds, called if is_worded else None)
    if not found:
        found = [name for name in labels.names if name == called or _says_benign(name, is_worded)]
    found = found or list(filter(is_background, labels.names))
    codes = labels.codes[columns.training]
    sizes = np.bincount(codes[codes != UNLABELLED], minlength=len(labels.names))
    return tuple(sorted(found, key=lambda n: (n != called, -sizes[labels.names.index(n)])))


def _says_benign(name: str, at_start: bool) -> bool:
    """`From-Normal-V42`, but not `From_malicious-To_benign` or `not normal`."""
    own = words(name)
    says_so = set(own[:1] if at_start else own).intersection(vocabulary.BENIGN_WORDS)
    return bool(says_so) and _DENIALS.isdisjoint(own) and not _mentions_an_attack(name)


def _mentions_an_attack(name: str) -> bool:
    own = words(name)
    return any(map(names_an_attack, [*own, *map("".join, pairwise(own))]))


def _by_coarse_label(
    labels: Labels, columns: LabelColumns, seconds: Sequence[str], called: str | None
) -> list[str]:
    """Wrong labels lower every class's share, so each is compared with the highest."""
    for name in seconds:
        is_flag = columns.count(name) == 2 and vocabulary.names_an_attack_flag(name)
        shares = columns.benign_shares(labels, name)
        if shares is None or not (is_flag or columns.names_benign(name)):
            continue
        least = max(0.5, _NEARLY_ALL * shares.max(initial=0))
        found = [
            own
            for own, share in zip(labels.names, shares, strict=True)
            if share == 1 or (share > least and not _mentions_an_attack(own))
        ]
        # A flag that is on for the class called benign means something else.
        if 0 < len(found) < len(labels.names) and called in (None, *found):
            return found
    return []
