"""A table's columns seen as classes: which refine which, and which say the label again."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.io.cells import fold
from ncrt_core.io.limits import MAX_CLASSES
from ncrt_core.io.names import compact, words
from ncrt_core.io.numerals import looks_numeric
from ncrt_core.io.table import Table
from ncrt_core.schema import vocabulary
from ncrt_core.schema.agreement import Agreement, agreement
from ncrt_core.schema.families import names_an_attack
from ncrt_core.schema.flow_fields import FlowFields
from ncrt_core.schema.labelled_table import Labels
from ncrt_core.schema.labels import called_benign, find_classes
from ncrt_core.schema.value_kinds import sampled

_NESTED = 0.95
_EXPLAINED = 0.9  # Goodman and Kruskal's λ
_SAME = 0.98  # Cramér's V
_EVIDENT = 0.6  # Cramér's V that counts in a table too small for a test
_RELATED = 0.3  # Cramér's V; low, because the label may be mostly wrong
_FEW_VALUES = 20


class LabelColumns:
    """Only training rows are compared. `context` has the columns that are set aside already."""

    def __init__(
        self, table: Table, training: BoolVector, fields: FlowFields, context: Mapping[str, str]
    ) -> None:
        self.table, self.training, self.context = table, training, context
        self.names = [str(name) for name in table.frame.columns if name != table.file_column]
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
        is_hinted = vocabulary.may_name_a_label(name)
        return name in self._measured or (vocabulary.names_a_measurement(name) and not is_hinted)

    def is_text(self, name: str) -> bool:
        return not pd.api.types.is_numeric_dtype(self.table.frame[name])

    def refines(self, detailed: str, coarse: str) -> bool:
        fine, rough = self.classes(detailed), self.classes(coarse)
        if not fine or not rough or self._detail(detailed) <= self._detail(coarse):
            return False
        if self.count(detailed) <= self.count(coarse) and self.share_names(detailed, coarse):
            return False
        found = self._agreement(detailed, coarse)
        # Wrong labels blur the nesting, but a flag beside named classes is coarse all the same.
        if len(rough.names) == 2 and self.names_benign(detailed):
            return found.is_real or found.strength >= _EVIDENT
        return found.is_real and found.nesting >= _NESTED

    def names_classes_of(self, name: str, coarse: str) -> bool:
        """Whether a column that is not called a label holds the classes within `coarse`."""
        if not self.is_text(name) or self.is_measured(name) or not self.refines(name, coarse):
            return False
        signs = vocabulary.hints_at_a_label(name) + self.names_benign(name)
        found = self._agreement(name, coarse)
        if signs:
            return signs == 2 or found.explains(_EXPLAINED)
        return (
            found.explains(1) and self.count(name) > 2 and self._is_one_value_if_off(name, coarse)
        )

    def _is_one_value_if_off(self, name: str, flag: str) -> bool:
        """As a detailed label has one class for benign rows, and several for attacks."""
        own, coarse = self.classes(name), self.classes(flag)
        assert own is not None and coarse is not None
        if len(coarse.names) != 2 or (off := called_benign(coarse.names)) is None:
            return False
        return (
            len(pd.unique(own.codes[self.training & (coarse.codes == coarse.names.index(off))]))
            == 1
        )

    def is_second_label(self, name: str, label: str) -> bool:
        """It takes a telling name or telling values: predicting the label well is not enough."""
        if self.is_measured(name):
            return False
        is_named, is_hinted = vocabulary.names_a_label(name), vocabulary.may_name_a_label(name)
        is_vague = vocabulary.hints_at_a_label(name)
        if not (is_named or is_vague or self.is_text(name)):
            return self._encodes(name, label)
        if not self.classes(name) or not self.classes(label):
            return False
        if is_named or (self.share_names(name, label) and (is_hinted or self.names_benign(label))):
            return True
        found, values = self._agreement(name, label), self.worded(name)
        if self.names_benign(name):  # "normal" alone may be a level, beside high and low
            says_attack = "benign" in values or any(map(names_an_attack, values))
            return is_vague or says_attack or (len(values) > 2 and found.explains(_EXPLAINED))
        if is_hinted:
            return found.is_real and found.strength >= _RELATED
        return is_vague and self._nests_either_way(name, label, _EXPLAINED)

    def follows_exactly(self, name: str, label: str) -> bool:
        """Text that gives the label in every row, or is given by it, can doubt no label."""
        if not self.is_text(name) or self.is_measured(name) or not self.worded(name):
            return False
        return self._nests_either_way(name, label, 1)

    def can_contradict(self, second: str, label: str) -> bool:
        """Whether a second label restates the label, and is not somebody else's opinion."""
        if not self.classes(second) or vocabulary.names_an_opinion(second):
            return False
        is_named = vocabulary.is_plain_label_name(second) or vocabulary.may_name_a_label(second)
        is_rival = bool(self.worded(second)) and self.worded(second) == self.worded(label)
        return (is_named and not is_rival) or self._agreement(second, label).strength > _SAME

    def _encodes(self, name: str, label: str) -> bool:
        """Numbers that stand for the classes: 0, 1, 2… for each, or a flag named after one."""
        main = self.classes(label)
        if (
            not main
            or not sampled(self.table.frame[name]).dropna().isin(range(len(main.names) + 1)).all()
        ):
            return False
        own = self.classes(name)
        if not own or len(own.names) < 2:
            return False
        is_flag, keys = len(own.names) == 2, {compact(c) for c in main.names}
        if is_flag and words(name)[:1] == ["is"] and compact(name)[2:] in keys:
            return True
        is_telling = compact(name) in keys or len(own.names) == len(main.names) > 2
        return is_telling and self._agreement(label, name).explains(1)

    def _nests_either_way(self, first: str, second: str, share: float) -> bool:
        ways = (first, second), (second, first)
        return any(self._agreement(*way).explains(share) for way in ways)

    def _agreement(self, first: str, second: str) -> Agreement:
        ours, theirs = self.classes(first), self.classes(second)
        assert ours is not None and theirs is not None
        return agreement(ours.codes[self.training], theirs.codes[self.training])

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
    enough = 2 if vocabulary.context_by_name(name) else _FEW_VALUES / 2
    is_id = values > max(_FEW_VALUES, 0.8 * cells) or values == cells > enough
    return bool(values > MAX_CLASSES or is_id)
