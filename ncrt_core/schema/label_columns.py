"""Which column is the label, and which others say the same thing again."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.limits import MAX_CLASSES
from ncrt_core.io.names import compact, holds_label_word, in_quotes
from ncrt_core.io.numerals import looks_numeric
from ncrt_core.io.table import Table
from ncrt_core.schema import vocabulary
from ncrt_core.schema.agreement import Agreement, agreement
from ncrt_core.schema.labelled_table import Labels
from ncrt_core.schema.labels import find_classes

_NESTED = 0.95
_SAME = 0.98  # Cramér's V
_EVIDENT = 0.6  # Cramér's V that counts in a table too small for a test
_RELATED = 0.3  # Cramér's V; low, because the label may be mostly wrong
_FEW_VALUES = 20


class UnclearLabel(InputError):
    """The analyst must say which column is the label."""

    def __init__(self, message: str, candidates: Sequence[str] = (), **advice: str) -> None:
        super().__init__(message, **advice)
        self.candidates = tuple(candidates)


class LabelColumns:
    """A table's columns seen as classes. Only training rows are compared."""

    def __init__(self, table: Table, training: BoolVector) -> None:
        self.table, self.training = table, training
        self.names = [str(name) for name in table.frame.columns if name != table.file_column]
        self._classes: dict[str, Labels | None] = {}

    def classes(self, name: str) -> Labels | None:
        """None for a column with too many values to be a label."""
        if name not in self._classes:
            column = self.table.frame[name]
            too_many = _has_too_many_values(name, column)
            self._classes[name] = None if too_many else find_classes(column, self.training)
        return self._classes[name]

    def choose(self) -> tuple[str, str]:
        """The label column, and the reason."""
        named = [name for name in self.names if holds_label_word(name)]
        for is_likelier in (
            self.classes,
            lambda name: vocabulary.names_a_label(name) or vocabulary.may_name_a_label(name),
            lambda name: not vocabulary.names_an_opinion(name),
            lambda name: self._count(name) > 1,
        ):
            named = list(filter(is_likelier, named)) or named
        if len(named) == 1:
            return named[0], "its name says that it is the label"
        for name in named:
            others = [other for other in named if other != name]
            if all(self.refines(name, other) for other in others):
                return name, f"the detailed form of {in_quotes(others)}"
        candidates = named or self.likely()
        cause = "several columns that could be the label" if named else "no column named as a label"
        among = f": {in_quotes(candidates)}" if candidates else ""
        raise UnclearLabel(
            f"{self.table.name} has {cause}.",
            candidates,
            command=f"Choose one with --label{among}.",
            dashboard=f"Choose one{among}.",
        )

    def likely(self) -> list[str]:
        """Columns of a few values, the likeliest first: telling names, text, then the last."""
        few = [name for name in reversed(self.names) if self._count(name) > 1]
        return sorted(
            few,
            key=lambda name: (
                not (vocabulary.may_name_a_label(name) or vocabulary.names_a_label(name)),
                pd.api.types.is_numeric_dtype(self.table.frame[name]),
            ),
        )

    def refines(self, detailed: str, coarse: str) -> bool:
        fine, rough = self.classes(detailed), self.classes(coarse)
        if not fine or not rough or self._detail(detailed) <= self._detail(coarse):
            return False
        if self._count(detailed) <= self._count(coarse) and _share_names(fine, rough):
            return False
        found = self._agreement(detailed, coarse)
        # Wrong labels blur the nesting, but a flag beside named classes is coarse all the same.
        is_flag = len(rough.names) == 2 and _names_benign(fine)
        if is_flag:
            return found.is_real or found.strength >= _EVIDENT
        return found.is_real and found.nesting >= _NESTED

    def is_second_label(self, name: str, label: str) -> bool:
        """It takes a telling name or telling values: predicting the label well is not enough."""
        is_hinted = vocabulary.may_name_a_label(name)
        is_named = vocabulary.names_a_label(name)
        if not (is_named or is_hinted) and pd.api.types.is_numeric_dtype(self.table.frame[name]):
            return False
        own, main = self.classes(name), self.classes(label)
        if not own or not main:
            return False
        if is_named or (_share_names(own, main) and (is_hinted or _names_benign(main))):
            return True
        if _names_benign(own) and (is_hinted or any(map(vocabulary.names_an_attack, own.names))):
            return True
        found = self._agreement(name, label)
        return is_hinted and found.is_real and found.strength >= _RELATED

    def can_contradict(self, second: str, label: str) -> bool:
        """Whether a second label restates the label, and is not somebody else's opinion."""
        own, main = self.classes(second), self.classes(label)
        if not own or not main or vocabulary.names_an_opinion(second):
            return False
        is_named = vocabulary.is_plain_label_name(second) or vocabulary.may_name_a_label(second)
        is_rival = bool(_worded(own)) and _worded(own) == _worded(main)
        return (is_named and not is_rival) or self._agreement(second, label).strength > _SAME

    def _agreement(self, first: str, second: str) -> Agreement:
        ours, theirs = self.classes(first), self.classes(second)
        assert ours is not None and theirs is not None
        return agreement(ours.codes[self.training], theirs.codes[self.training])

    def _count(self, name: str) -> int:
        classes = self.classes(name)
        return len(pd.unique(classes.codes[self.training])) if classes else 0

    def _detail(self, name: str) -> tuple[bool, int, bool]:
        """More classes are more detail; between equals, words say more than numbers."""
        classes = self.classes(name)
        assert classes is not None
        count = len(np.setdiff1d(pd.unique(classes.codes[self.training]), [UNLABELLED]))
        return "detail" in compact(name), count + (count < 2), bool(_worded(classes))


def _has_too_many_values(name: str, column: pd.Series) -> bool:
    if column.iloc[: 20 * MAX_CLASSES].nunique() > MAX_CLASSES:
        return True
    values, cells = column.nunique(), column.count()
    enough = 2 if vocabulary.context_by_name(name) else _FEW_VALUES / 2
    is_id = values > max(_FEW_VALUES, 0.8 * cells) or values == cells > enough
    return bool(values > MAX_CLASSES or is_id)


def _worded(classes: Labels) -> set[str]:
    named = {fold(name) for name in classes.names if not looks_numeric(name)}
    return named - {"true", "false", "t", "f", "yes", "no"}


def _share_names(first: Labels, second: Labels) -> bool:
    ours, theirs = _worded(first), _worded(second)
    return len(ours & theirs) >= max(2, min(len(ours), len(theirs)) / 2)


def _names_benign(classes: Labels) -> bool:
    return any(compact(name) in vocabulary.BENIGN_WORDS for name in classes.names)
