"""Parquet files as pieces that can each be read alone, for tables that fit in no one memory."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.columns import stack, to_series
from ncrt_core.io.formats.parquet import without_views
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import in_quotes, unique_names
from ncrt_core.io.partitions import key_values, not_stored, with_keys
from ncrt_core.io.sources import find_files
from ncrt_core.io.table import Table


@dataclass(frozen=True)
class Piece:
    """One row group."""

    path: Path
    group: int
    start: int  # the position of its first row in the whole table
    rows: int
    keys: tuple[tuple[str, pa.Scalar], ...] = ()  # the columns in its folders' names

    @property
    def positions(self) -> IntVector:
        return np.arange(self.start, self.start + self.rows)

    def read(self, positions: IntVector | None = None) -> pa.Table:
        with _parquet(self.path) as file:
            rows = without_views(file.read_row_group(self.group))
        rows = with_keys(rows.rename_columns(unique_names(rows.column_names)), dict(self.keys))
        return rows if positions is None else rows.take(positions - self.start)


def find_pieces(paths: Sequence[Path]) -> list[Piece]:
    """In the order in which the same files are read as one table. Only their footers are read."""
    pieces: list[Piece] = []
    start, columns = 0, None
    files = find_files(paths)
    for (path, name), keys in zip(files.items(), key_values(list(files.values())), strict=True):
        with _parquet(path) as file:
            own, metadata = set(unique_names(file.schema_arrow.names)), file.metadata
        keys = not_stored(keys, own)
        own.update(keys)
        check_columns(name, len(own))
        columns = columns or own
        if own != columns:
            raise InputError(
                f"{name} and the files before it differ in {in_quotes(sorted(own ^ columns))}. "
                "On a cluster, every file must have the same columns."
            )
        for group in range(metadata.num_row_groups):
            if rows := metadata.row_group(group).num_rows:
                pieces.append(Piece(path, group, start, rows, tuple(keys.items())))
                start += rows
    if not pieces:
        raise InputError(f"{paths[0]} has no rows. Choose files with flows in them.")
    return pieces


def as_table(*parts: pa.Table) -> Table:
    rows = stack(parts)
    return Table(pd.DataFrame({name: to_series(rows[name]) for name in rows.column_names}))


@contextmanager
def _parquet(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with (
            pa.OSFile(os.fsencode(path)) as source,
            # Nanoseconds reach only from 1677 to 2262, and every piece must have the same types.
            pq.ParquetFile(source, coerce_int96_timestamp_unit="us") as file,
        ):
            yield file
    except pa.ArrowException as error:
        raise InputError(
            f"{path} is not a whole Parquet file. A cluster scans Parquet files only."
        ) from error
