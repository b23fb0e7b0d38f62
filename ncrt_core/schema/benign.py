"""Which classes are harmless traffic."""

from collections.abc import Sequence

import numpy as np

from ncrt_core.arrays import UNLABELLED
from ncrt_core.io.names import find_name, words
from ncrt_core.known_columns import Tool
from ncrt_core.schema import vocabulary
from ncrt_core.schema.agreement import cross_counts
from ncrt_core.schema.families import is_background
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
    if tool and tool.benign and set(labels.names) <= {tool.benign, "-1", "-2"}:
        return tuple(name for name in labels.names if name == tool.benign)
    called = called_benign(labels.names)
    found = (
        _by_coarse_label(labels, columns, seconds, called)
        or list(filter(_says_benign, labels.names))
        or ([] if called else list(filter(is_background, labels.names)))
    )
    codes = labels.codes[columns.training]
    sizes = np.bincount(codes[codes != UNLABELLED], minlength=len(labels.names))
    found.sort(key=lambda name: -sizes[labels.names.index(name)])
    return tuple(dict.fromkeys([called, *found] if called else found))


def _says_benign(name: str) -> bool:
    """`From-Normal-V42`, but not `From_malicious-To_benign` or `not normal`."""
    own = set(words(name))
    return bool(own & {*vocabulary.BENIGN_WORDS}) and not own & (vocabulary.ATTACK_WORDS | _DENIALS)


def _by_coarse_label(
    labels: Labels, columns: LabelColumns, seconds: Sequence[str], called: str | None
) -> list[str]:
    for name in seconds:
        coarse = columns.classes(name)
        harmless = coarse and called_benign(coarse.names)
        is_flag = columns.count(name) == 2 and vocabulary.names_an_attack_flag(name)
        if not coarse or not harmless or not (is_flag or columns.names_benign(name)):
            continue
        shape, rows = (len(labels.names) + 1, len(coarse.names) + 1), columns.training
        counts = cross_counts(labels.codes[rows] + 1, coarse.codes[rows] + 1, shape)[1:]
        shares = counts[:, 1 + coarse.names.index(harmless)] / counts.sum(axis=1).clip(1)
        found = [labels.names[code] for code in np.flatnonzero(shares >= _NEARLY_ALL)]
        # A flag that is on for the class called benign means something else.
        if 0 < len(found) < len(labels.names) and called in (None, *found):
            return found
    return []
