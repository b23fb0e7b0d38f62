"""Writing a Parquet file the way that another was written, as far as its footer tells."""

import io
from collections.abc import Collection
from itertools import takewhile
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ncrt_core.arrays import BoolVector

_ARROW_SCHEMA = b"ARROW:schema"
_DICTIONARY = {"PLAIN_DICTIONARY", "RLE_DICTIONARY"}
_SPECIAL = {
    *("BYTE_STREAM_SPLIT", "DELTA_BINARY_PACKED"),
    *("DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"),
}


def write_like(
    source: pq.FileMetaData,
    table: pa.Table,
    kept: BoolVector,
    changed: Collection[str],
    out: IO[bytes],
) -> None:
    """`table` has the source's `kept` rows, and its columns first. Row groups keep their rows."""
    groups = [source.row_group(group) for group in range(source.num_row_groups)]
    ends = np.cumsum([group.num_rows for group in groups])
    sizes = [int(rows.sum()) for rows in np.split(kept, ends[:-1])]
    metadata = dict(source.metadata or {})
    options = _type_options(source)
    chunks = _chunk_options(next(g for g in groups if g.num_rows), _leaves(table.schema, options))
    with pq.ParquetWriter(
        out,
        table.schema.with_metadata(source.schema.to_arrow_schema().metadata or {}),
        store_schema=metadata.pop(_ARROW_SCHEMA, None) is not None,
        sorting_columns=_sorting(groups, changed),
        **options,
        **chunks,
    ) as writer:
        for start, size in zip(np.cumsum([0, *sizes]), sizes, strict=False):
            if size:
                writer.write_table(table.slice(start, size), row_group_size=size)
        if metadata:
            writer.add_key_value_metadata(metadata)


def _type_options(source: pq.FileMetaData) -> dict[str, Any]:
    """The writer has one setting for all the columns of a kind."""
    columns = list(source.schema)
    stored = {(column.logical_type.type, column.physical_type) for column in columns}
    # Version 1.0 would widen uint32 and round nanoseconds, which some writers of it store.
    is_newer = any(
        "nanoseconds" in (kind := str(column.logical_type)) or "32, isSigned=false" in kind
        for column in columns
    )
    return {
        "version": "1.0" if source.format_version == "1.0" and not is_newer else "2.6",
        "use_deprecated_int96_timestamps": (
            ("NONE", "INT96") in stored and ("TIMESTAMP", "INT64") not in stored
        ),
        "store_decimal_as_integer": bool(stored & {("DECIMAL", "INT32"), ("DECIMAL", "INT64")}),
        "use_compliant_nested_type": not any(".list.item" in column.path for column in columns),
    }


def _leaves(schema: pa.Schema, options: dict[str, Any]) -> list[pq.ColumnSchema]:
    """The columns as the writer will store them; other writers name a list's parts otherwise."""
    footer = io.BytesIO()
    pq.write_metadata(schema, footer, **options)
    return list(pq.read_metadata(footer).schema)


def _chunk_options(group: pq.RowGroupMetaData, leaves: list[pq.ColumnSchema]) -> dict[str, Any]:
    """An added column is compressed like the last of the others."""
    old = [group.column(place) for place in range(group.num_columns)]
    pairs = list(zip(leaves, old, strict=False))
    added = [leaf.path for leaf in leaves[len(old) :]]
    codecs = {leaf.path: chunk.compression for leaf, chunk in pairs}
    codecs |= dict.fromkeys(added, old[-1].compression)
    coded = [leaf.path for leaf, chunk in pairs if _DICTIONARY.intersection(chunk.encodings)]
    return {
        "compression": {path: c.replace("UNCOMPRESSED", "NONE") for path, c in codecs.items()},
        "use_dictionary": coded + added,
        "column_encoding": {
            leaf.path: encoding
            for leaf, chunk in pairs
            for encoding in _SPECIAL.intersection(chunk.encodings)
            if leaf.path not in coded and leaf.physical_type == chunk.physical_type
        },
        "write_statistics": [leaf.path for leaf, chunk in pairs if chunk.is_stats_set] + added,
        "write_page_index": any(chunk.has_offset_index for chunk in old),
    }


def _sorting(groups: list[pq.RowGroupMetaData], changed: Collection[str]) -> list[pq.SortingColumn]:
    """Readers trust this order, so it ends before the first column whose cells changed."""
    first = groups[0]
    if any(group.sorting_columns != first.sorting_columns for group in groups):
        return []
    return list(
        takewhile(
            lambda key: first.column(key.column_index).path_in_schema not in changed,
            first.sorting_columns,
        )
    )
