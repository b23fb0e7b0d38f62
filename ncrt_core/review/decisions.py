"""What analysts have decided, and the labels that follow from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.pipeline.feedback import ReviewedTable
from ncrt_core.schema.labelled_table import LabelledTable, Labels
from ncrt_core.schema.labels import class_key


class Kind(IntEnum):
    """Stored by name, in lower case."""

    UNDECIDED = 0
    ACCEPT = 1
    KEEP = 2
    RELABEL = 3
    UNSURE = 4
    DROP = 5
    NOTE = 6  # attaches words to rows, and leaves their state alone

    @property
    def word(self) -> str:
        return self.name.lower()


SETS_LABEL = (Kind.ACCEPT, Kind.RELABEL)


@dataclass(frozen=True, eq=False)
class Decision:
    rows: IntVector
    kind: Kind
    label: str | None = None  # None is the file's own, never "whatever is proposed"
    note: str = ""
    in_bulk: bool = False  # made for many rows at once, without a look at each
    is_bounded: bool = False  # for all the rows that it is true of, so it says nothing of others


@dataclass(frozen=True, eq=False)
class Decided:
    """Each row's state after the decisions in force."""

    names: tuple[str, ...]  # the table's labels, then any that decisions brought in
    original: IntVector  # the file's own label
    label: IntVector  # an index into `names`, or UNLABELLED
    kind: IntVector
    one_by_one: BoolVector  # the decision was about that row alone
    bounded: BoolVector  # see `Decision.is_bounded`

    @cached_property
    def undecided(self) -> BoolVector:
        return self.kind == Kind.UNDECIDED

    @property
    def certain(self) -> BoolVector:
        return np.isin(self.kind, (*SETS_LABEL, Kind.KEEP)) & (self.label != UNLABELLED)

    def code(self, name: str) -> int | None:
        """Another file of the dataset may spell a class differently from the one decided on."""
        key = class_key(name)
        return next((c for c, known in enumerate(self.names) if class_key(known) == key), None)

    def as_reviewed(self, data: LabelledTable) -> ReviewedTable:
        withheld = np.isin(self.kind, (Kind.DROP, Kind.UNSURE))
        return ReviewedTable(
            data, self.names, self.label, self.certain, self.one_by_one, self.bounded, withheld
        )

    def same_as(self, other: "Decided") -> bool:
        return (
            self.names == other.names
            and np.array_equal(self.label, other.label)
            and np.array_equal(self.kind, other.kind)
        )

    def after(self, decisions: Iterable[Decision]) -> "Decided":
        """Oldest first: a row's latest decision is the one that counts."""
        names, label, kind = list(self.names), self.label.copy(), self.kind.copy()
        one_by_one, bounded = self.one_by_one.copy(), self.bounded.copy()
        codes = {class_key(name): code for code, name in enumerate(names)}
        for decision in decisions:
            if decision.kind == Kind.NOTE:
                continue
            kind[decision.rows], one_by_one[decision.rows] = decision.kind, not decision.in_bulk
            bounded[decision.rows] = decision.is_bounded
            if decision.label is None:
                label[decision.rows] = self.original[decision.rows]
                continue
            label[decision.rows] = code = codes.setdefault(class_key(decision.label), len(names))
            if code == len(names):
                names.append(decision.label)
        return Decided(tuple(names), self.original, label, kind, one_by_one, bounded)


def apply_decisions(labels: Labels, decisions: Iterable[Decision]) -> Decided:
    codes = labels.codes.astype(np.int32)
    kind, none = np.zeros(len(codes), np.int8), np.zeros(len(codes), bool)
    return Decided(labels.names, codes, codes, kind, none, none).after(decisions)
