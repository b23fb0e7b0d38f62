"""A table whose label, classes and column roles are known."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.io.table import Table
from ncrt_core.schema.flow_fields import FlowFields

Role = Literal["label", "number", "category", "context"]


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    reason: str


@dataclass(frozen=True, eq=False)
class Labels:
    """The label column as classes, in an order that does not depend on the rows' order."""

    names: tuple[str, ...]  # each class's commonest spelling, as text
    values: tuple[object, ...]  # the same in the column's own type: text, number or boolean
    codes: IntVector  # for each row, an index into `names`, or UNLABELLED


@dataclass(frozen=True, eq=False)
class Families:
    """The classes that a scan tells apart: the labels themselves, or coarser groups of them."""

    names: tuple[str, ...]
    of_label: IntVector  # for each of `Labels.names`, an index into `names`

    @classmethod
    def named(cls, of_label: list[str]) -> "Families":
        names = tuple(dict.fromkeys(of_label))
        return cls(names, np.array([names.index(name) for name in of_label], dtype=int))

    def classes_of(self, labels: IntVector) -> IntVector:
        return np.append(self.of_label, UNLABELLED)[labels]


@dataclass(frozen=True, eq=False)
class LabelledTable:
    table: Table
    label: str  # the label column's name
    columns: tuple[Column, ...]  # one for each column of the frame, in order
    fields: FlowFields
    labels: Labels
    families: Families
    held_out: BoolVector
    benign_classes: tuple[str, ...]  # of `labels.names`, the main one first: chosen, or guessed
    notes: tuple[str, ...] = ()  # plain sentences on how the files were read
    suggested_holdout: tuple[str, ...] = ()  # values for `TableOptions.holdout`
    second_labels: tuple[str, ...] = ()  # columns that a changed label could contradict
    # For classes that only the coarse label names, what their cell in the label column holds.
    unset_cells: Mapping[str, object] = field(default_factory=dict)
    possible_labels: tuple[str, ...] = ()  # where an empty label column was added
    opinion_columns: tuple[str, ...] = ()

    def with_rows(self, frame: pd.DataFrame, codes: IntVector) -> "LabelledTable":
        """Other rows with these features and classes, none of them held out."""
        labels, held_out = replace(self.labels, codes=codes), np.zeros(len(frame), dtype=bool)
        fields = self.fields.among(frame.columns)
        opinion = tuple(name for name in self.opinion_columns if name in frame)
        return replace(
            self,
            table=Table(frame),
            opinion_columns=opinion,
            fields=fields,
            labels=labels,
            held_out=held_out,
        )

    @property
    def benign(self) -> str | None:
        """The class that a harmless row is given, where one must be picked."""
        return next(iter(self.benign_classes), None)

    @property
    def benign_families(self) -> tuple[str, ...]:
        """The benign classes as a scan tells them apart."""
        codes = self.families.of_label[[self.labels.names.index(n) for n in self.benign_classes]]
        return tuple(dict.fromkeys(self.families.names[code] for code in codes))

    @property
    def has_classes(self) -> bool:
        """At least two, so that there is something to compare a label with."""
        return len(self.labels.names) > 1

    @property
    def feature_names(self) -> list[str]:
        return [column.name for column in self.columns if column.role in ("number", "category")]

    @property
    def opinion(self) -> pd.DataFrame:
        """With no columns, where there is no second opinion."""
        return self.table.frame[list(self.opinion_columns)]

    @property
    def features(self) -> pd.DataFrame:
        """Number columns have a numeric dtype, and category columns any other."""
        return self.table.frame[self.feature_names]
