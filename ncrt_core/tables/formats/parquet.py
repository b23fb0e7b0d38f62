"""Parquet, written back with its schema."""

from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ncrt_core.errors import InputError
from ncrt_core.tables.columns import patched
from ncrt_core.tables.document import Contents, Patch
from ncrt_core.tables.limits import MAX_UNPACKED_BYTES, MIB, check_columns
from ncrt_core.tables.names import unique_names

_CELL_BYTES = 8


class ParquetFile:
    def __init__(self, name: str, content: bytes) -> None:
        try:
            file = pq.ParquetFile(pa.BufferReader(content))
            _check_size(name, file.metadata)
            self.table = without_views(file.read())
        except (pa.ArrowException, OSError) as error:
            raise InputError(
                f"{name} is a cut-off or damaged Parquet file. Download or copy it again."
            ) from error
        self.rows = self.table.rename_columns(unique_names(self.table.column_names))

    def read(self) -> Contents:
        return Contents(self.rows, "parquet")

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        table = patched(self.rows, patch).rename_columns([*self.table.column_names, *patch.added])
        write_parquet(table.replace_schema_metadata(self.table.schema.metadata), out)


def write_parquet(table: pa.Table, out: IO[bytes]) -> None:
    pq.write_table(table, out)


def without_views(table: pa.Table) -> pa.Table:
    """pyarrow cannot pick rows from view columns, which Parquet stores as it does any text."""
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    for place, field in enumerate(table.schema):
        for view, kind in plain.items():
            if field.type == view:
                table = table.set_column(place, field.with_type(kind), table[place].cast(kind))
    return table


def _check_size(name: str, metadata: pq.FileMetaData) -> None:
    check_columns(name, metadata.num_columns)
    stored = sum(metadata.row_group(g).total_byte_size for g in range(metadata.num_row_groups))
    if max(stored, metadata.num_rows * metadata.num_columns * _CELL_BYTES) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} has an unpacked size above the limit of {MAX_UNPACKED_BYTES // MIB:,} MiB. "
            "Split it first."
        )
