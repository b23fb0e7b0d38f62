"""What a table is once it has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.tables.places import Gaps, Places, joined_gaps

Role = Literal["label", "number", "category", "context"]
Grouping = Literal["detailed", "family", "binary"]


@dataclass(frozen=True)
class Source:
    """One file. Its format follows from `name` and its bytes, never from `path`."""

    name: str  # as shown and exported: a relative path, unique within a table
    path: Path  # where its bytes are now
    checksum: str  # SHA-256 of those bytes


@dataclass(frozen=True)
class Part:
    """One table inside a source: the file itself, or a member of a zip."""

    name: str  # the source's name, followed for a member by its path in the zip
    source: int  # an index into `Table.sources`
    entry: str | None  # the path in the zip
    rows: slice  # its rows in the frame
    columns: Mapping[str, str]  # for each of the frame's columns that it has, its own name
    format: str  # csv, text, zeek, arff, jsonl, parquet or xlsx
    dialect: str | None = None  # equal for text files whose rows could stand in one file
    gaps: Gaps = ()  # where hidden sheets lie among its rows


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows of some files, one file after another, with columns matched by name."""

    frame: pd.DataFrame  # positional index; trimmed, unique column names
    sources: tuple[Source, ...] = ()  # none for a table that came as a DataFrame
    source_rows: tuple[int, ...] = ()  # how many rows each source gave
    parts: tuple[Part, ...] = ()
    file_column: str | None = None  # the column, in no file, that names each row's part
    notes: tuple[str, ...] = ()

    @property
    def places(self) -> Places:
        parts: list[list[tuple[int, Gaps]]] = [[] for _ in self.source_rows]
        for part in self.parts:
            parts[part.source].append((part.rows.stop - part.rows.start, part.gaps))
        return Places(self.source_rows, tuple(map(joined_gaps, parts)))

    def rows_in_order(self, sources: Sequence[Source]) -> IntVector:
        """The rows' positions, file by file, with the same files taken in another order."""
        rows = np.split(np.arange(len(self.frame)), np.cumsum(self.source_rows))
        of_file = {source.checksum: own for source, own in zip(self.sources, rows, strict=False)}
        return np.concatenate([of_file[source.checksum] for source in sources])

    @property
    def name(self) -> str:
        """What messages call the table."""
        if len(self.sources) > 1:
            return f"The table of {self.sources[0].name} and {len(self.sources) - 1} more"
        return self.sources[0].name if self.sources else "The table"


@dataclass(frozen=True)
class Choices:
    """What the analyst said about a table; whatever is left out is worked out."""

    label: str | None = None
    ignore: tuple[str, ...] = ()  # columns to treat as context
    use: tuple[str, ...] = ()  # columns to treat as features
    holdout: tuple[str, ...] = ()  # each a file's name, or COLUMN=VALUE
    grouping: Grouping = "detailed"
    benign: str | None = None
    # The label column of a table that this one is judged against. It then needs no two classes.
    like_label: str | None = None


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
    labels: Labels
    families: Families
    held_out: BoolVector
    benign: str | None  # one of `labels.names`: the analyst's choice, or a guess
    notes: tuple[str, ...] = ()  # plain sentences on how the files were read
    suggested_holdout: tuple[str, ...] = ()  # values for `Choices.holdout`
    second_labels: tuple[str, ...] = ()  # columns that a changed label could contradict
    # For classes that only the coarse label names, what their cell in the label column holds.
    unset_cells: Mapping[str, object] = field(default_factory=dict)

    @property
    def feature_names(self) -> list[str]:
        return [column.name for column in self.columns if column.role in ("number", "category")]

    @property
    def features(self) -> pd.DataFrame:
        """Number columns have a numeric dtype, and category columns any other."""
        return self.table.frame[self.feature_names]
