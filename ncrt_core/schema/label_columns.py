"""A table's columns seen as classes, and how one nests in another."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatVector
from ncrt_core.io.cells import fold
from ncrt_core.io.limits import MAX_CLASSES
from ncrt_core.io.names import compact
from ncrt_core.io.numerals import looks_numeric
from ncrt_core.io.table import Table
from ncrt_core.schema import vocabulary
from ncrt_core.schema.agreement import Agreement, agreement, cross_counts
from ncrt_core.schema.flow_fields import FlowFields
from ncrt_core.schema.labelled_table import Labels
from ncrt_core.schema.labels import called_benign, find_classes

FEW_VALUES = 20
RELATED = 0.3  # Cramér's V; low, because the label may be mostly wrong
_EVIDENT = 0.6  # Cramér's V that counts in a table too small for a test
_NESTED = 0.95


class LabelColumns:
    """Only training rows are compared. `context` has the columns that are set aside already."""

    def __init__(
        self,
        table: Table,
        names: list[str],
        training: BoolVector,
        fields: FlowFields,
        context: Mapping[str, str],
    ) -> None:
        self.table, self.names, self.training, self.context = table, names, training, context
        published = fields.tool.columns.split() if fields.tool else ()
        self._measured = {*fields.columns.values(), *published}
        self._classes: dict[str, Labels | None] = {}

    def classes(self, name: str) -> Labels | None:
        """None for a column with too many values to be a label."""
        if name not in self._classes:
            column = self.table.frame[name]
            too_many = _has_too_many_values(name, column)
            self._classes[name] = None if too_many else find_classes(column, self.training)
        return self._classes[name]

    def count(self, name: str) -> int:
        classes = self.classes(name)
        return len(pd.unique(classes.codes[self.training])) if classes else 0

    def worded(self, name: str) -> set[str]:
        """Its classes that are not numbers or truth values."""
        classes = self.classes(name)
        named = {fold(c) for c in (classes.names if classes else ()) if not looks_numeric(c)}
        return named - {"true", "false", "t", "f", "yes", "no"}

    def names_benign(self, name: str) -> bool:
        return any(compact(value) in vocabulary.BENIGN_WORDS for value in self.worded(name))

    def share_names(self, first: str, second: str) -> bool:
        ours, theirs = self.worded(first), self.worded(second)
        return len(ours & theirs) >= max(2, min(len(ours), len(theirs)) / 2)

    def is_measured(self, name: str) -> bool:
        """`proto` describes the traffic, even where classes are called TCP and UDP."""
        if vocabulary.names_a_label(name):
            return False
        return name in self._measured or vocabulary.names_a_measurement(name)

    def is_text(self, name: str) -> bool:
        return not pd.api.types.is_numeric_dtype(self.table.frame[name])

    def agreement(self, first: str, second: str) -> Agreement:
        ours, theirs = self.classes(first), self.classes(second)
        assert ours is not None and theirs is not None
        return agreement(ours.codes[self.training], theirs.codes[self.training])

    def benign_shares(self, labels: Labels, coarse: str) -> FloatVector | None:
        """For each of those classes, the share of its rows that `coarse` calls benign, if any."""
        rough = self.classes(coarse)
        if not rough or (benign := called_benign(rough.names)) is None:
            return None
        shape, rows = (len(labels.names) + 1, len(rough.names) + 1), self.training
        counts = cross_counts(labels.codes[rows] + 1, rough.codes[rows] + 1, shape)[1:]
        return counts[:, 1 + rough.names.index(benign)] / counts.sum(axis=1).clip(1)

    def refines(self, detailed: str, coarse: str) -> bool:
        """Of two columns that hold labels, whether the first has the classes within the other's."""
        fine, rough = self.classes(detailed), self.classes(coarse)
        if not fine or not rough or self._detail(detailed) <= self._detail(coarse):
            return False
        if self.count(detailed) <= self.count(coarse) and self.share_names(detailed, coarse):
            return False
        found = self.agreement(detailed, coarse)
        # Wrong labels blur the nesting, but a flag beside named classes is coarse all the same.
        if len(rough.names) == 2 and self.names_benign(detailed):
            return found.is_real or found.strength >= _EVIDENT
        if len(rough.names) == 2 and called_benign(rough.names) and found.strength >= RELATED:
            return found.is_real
        return found.is_real and found.nesting >= _NESTED

    def _detail(self, name: str) -> tuple[bool, int, bool]:
        """More classes are more detail; between equals, naming an attack says more."""
        classes = self.classes(name)
        assert classes is not None
        count = len(np.setdiff1d(pd.unique(classes.codes[self.training]), [UNLABELLED]))
        general = {*vocabulary.BENIGN_WORDS, *vocabulary.ATTACK_WORDS}
        return "detail" in compact(name), count + (count < 2), bool(self.worded(name) - general)


def _has_too_many_values(name: str, column: pd.Series) -> bool:
    if column.iloc[: 20 * MAX_CLASSES].nunique() > MAX_CLASSES:
        return True
    values, cells = column.nunique(), column.count()
    enough = 2 if vocabulary.context_by_name(name) else FEW_VALUES / 2
    is_id = values > max(FEW_VALUES, 0.8 * cells) or values == cells > enough
    return bool(values > MAX_CLASSES or is_id)
