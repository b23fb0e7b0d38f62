"""Parquet, written back with its schema and layout."""

from contextlib import suppress
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ncrt_core.errors import InputError
from ncrt_core.io.columns import patched
from ncrt_core.io.document import Contents, Patch
from ncrt_core.io.formats.parquet_layout import write_like
from ncrt_core.io.limits import MAX_UNPACKED_BYTES, MIB, check_columns
from ncrt_core.io.names import unique_names

_CELL_BYTES = 8
_PLAIN_TYPES = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


class ParquetFile:
    def __init__(self, name: str, content: bytes) -> None:
        try:
            self.file = pq.ParquetFile(pa.BufferReader(content), coerce_int96_timestamp_unit="us")
            _check_size(name, self.file.metadata)
            self.table = without_views(_with_nanoseconds(self.file.read(), content))
        except (pa.ArrowException, OSError) as error:
            raise InputError(
                f"{name} is a cut-off or damaged Parquet file. Download or copy it again."
            ) from error
        self.rows = self.table.rename_columns(unique_names(self.table.column_names))

    def read(self) -> Contents:
        return Contents(self.rows, "parquet")

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        table = patched(self.rows, patch).rename_columns([*self.table.column_names, *patch.added])
        for place, field in enumerate(self.file.schema_arrow):
            if _PLAIN_TYPES.get(field.type) == table.field(place).type:
                view = table.field(place).with_type(field.type)
                table = table.set_column(place, view, table[place].cast(field.type))
        changed = [self.table.column_names[self.rows.column_names.index(n)] for n in patch.cells]
        write_like(self.file.metadata, table, patch.keep, changed, out)


def without_views(table: pa.Table) -> pa.Table:
    """pyarrow cannot pick rows from view columns, which Parquet stores as it does any text."""
    for place, field in enumerate(table.schema):
        if kind := _PLAIN_TYPES.get(field.type):
            table = table.set_column(place, field.with_type(kind), table[place].cast(kind))
    return table


def _with_nanoseconds(table: pa.Table, content: bytes) -> pa.Table:
    """INT96 times hold nanoseconds in any year, and Arrow's only from 1677 to 2262.

    `table` has them in microseconds, which a column keeps if it reaches beyond those years.
    """
    file = pq.ParquetFile(pa.BufferReader(content), coerce_int96_timestamp_unit="ns")
    names = table.column_names
    for place, field in enumerate(file.schema_arrow):
        if field.type != table.field(place).type:
            with suppress(pa.ArrowInvalid):
                table[place].cast(field.type)  # refuses a time that does not fit
                column = file.read([field.name])[names[:place].count(field.name)]
                table = table.set_column(place, field, column)
    return table


def _check_size(name: str, metadata: pq.FileMetaData) -> None:
    check_columns(name, metadata.num_columns)
    stored = sum(metadata.row_group(g).total_byte_size for g in range(metadata.num_row_groups))
    if max(stored, metadata.num_rows * metadata.num_columns * _CELL_BYTES) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} has an unpacked size above the limit of {MAX_UNPACKED_BYTES // MIB:,} MiB. "
            "Split it first."
        )
