"""What a table is once its files have been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.places import Gaps, Places, joined_gaps


@dataclass(frozen=True)
class Source:
    """One file. Its format follows from `name` and its bytes, never from `path`."""

    name: str  # as shown and exported: a relative path, unique within a table
    path: Path  # where its bytes are now
    checksum: str  # SHA-256 of those bytes, and of its keys where partitions have the same bytes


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
    gaps: Gaps = ()  # where places that are not read lie among its rows
    keys: tuple[str, ...] = ()  # its own names for the columns that only its folders' names hold

    @property
    def path(self) -> str:
        """In its folder or its zip."""
        return self.entry or self.name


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
