"""Typed columns: stacking those of several files, and changing their cells."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.errors import InputError
from ncrt_core.io.cells import as_text, column_of, is_number, is_text, value_type
from ncrt_core.io.document import NewCells, Patch

_LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)


def stack(tables: Sequence[pa.Table]) -> pa.Table:
    """One table under another, with columns matched by name and empty where one is missing."""
    if len(tables) == 1:
        return tables[0]
    present = [dict(zip(table.column_names, table.columns, strict=True)) for table in tables]
    stacked = {}
    for name in dict.fromkeys(name for columns in present for name in columns):
        pieces = [
            columns[name] if name in columns else pa.chunked_array([pa.nulls(len(table))])
            for columns, table in zip(present, tables, strict=True)
        ]
        stacked[name] = _concatenated(pieces)
    return pa.table(stacked)


def patched(table: pa.Table, patch: Patch) -> pa.Table:
    for name, cells in patch.cells.items():
        place = table.column_names.index(name)
        column = with_cells(table[name], cells)
        field = table.field(place).with_type(column.type)
        table = table.set_column(
            place, field.with_nullable(True) if column.null_count else field, column
        )
    for name, column in patch.added.items():
        table = table.append_column(name, column)
    return table if patch.keep.all() else table.filter(patch.keep)


def with_cells(column: pa.ChunkedArray, cells: NewCells) -> pa.ChunkedArray:
    """The column keeps its type wherever that can hold the new values."""
    picks = np.arange(len(column))
    picks[cells.rows] = len(column) + np.arange(len(cells.values))
    if isinstance(column.type, _LISTS):
        return pa.chunked_array([*column.chunks, _as_lists(cells.values, column)]).take(picks)
    changed = _concatenated([column, pa.chunked_array([column_of(cells.values)])]).take(picks)
    if pa.types.is_dictionary(column.type):
        return _with_categories(changed, column)
    if is_text(changed.type) and not is_text(column.type):
        return changed
    try:
        return changed.cast(column.type)
    except pa.ArrowException:
        return changed


def to_series(column: pa.ChunkedArray) -> pd.Series:
    """Whole numbers and booleans stay so beside empty cells."""
    kind = column.type
    if pa.types.is_null(kind):
        column = column.cast(pa.float64())
    elif pa.types.is_decimal(kind):
        column = column.cast(pa.float64(), safe=False)
    elif pa.types.is_nested(kind) or "binary" in str(kind):
        column = as_text(column)
    elif column.null_count and pa.types.is_boolean(kind):
        return column.to_pandas(types_mapper=lambda _: pd.BooleanDtype())
    elif column.null_count and pa.types.is_integer(kind):
        masked = pd.UInt64Dtype() if kind == pa.uint64() else pd.Int64Dtype()
        return column.to_pandas(types_mapper=lambda _: masked)
    return column.to_pandas()


def _as_lists(values: Sequence[Any], column: pa.ChunkedArray) -> pa.Array:
    """Lists are shown as text. Text that spells none becomes a list of one."""
    coded, shown = pc.dictionary_encode(pa.array(values, pa.large_string())), as_text(column)
    lists = []
    for text in coded.dictionary.to_pylist():
        row = pc.index(shown, pa.scalar(text, shown.type)).as_py()
        lists.append(column[row].as_py() if row >= 0 else _typed_list(text, column.type))
    return pa.array(lists, column.type).take(coded.indices)


def _typed_list(text: str, kind: pa.DataType) -> list[Any]:
    items = [text]
    if text.startswith("[") and text.endswith("]"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            items = list(ast.literal_eval(text))
    try:
        return list(pa.scalar(column_of(items).cast(kind.value_type).to_pylist(), kind).as_py())
    except pa.ArrowException as error:
        raise InputError(
            f'A column of type {kind} cannot hold "{text}". Use a value like its others.'
        ) from error


def _concatenated(pieces: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    kinds = {value_type(piece) for piece in pieces if piece.null_count < len(piece)}
    if len(kinds) <= 1:
        kind = kinds.pop() if kinds else value_type(pieces[0])
    elif all(map(is_number, kinds)):
        kind = pa.int64() if all(map(pa.types.is_integer, kinds)) else pa.float64()
    elif all(map(pa.types.is_timestamp, kinds)) and len({kind.tz for kind in kinds}) == 1:
        kind = _finest_time(kinds, pieces)
    else:
        kind = pa.large_string()
    chunks = [
        pa.nulls(len(chunk), kind)
        if chunk.null_count == len(chunk)
        else as_text(chunk)
        if kind == pa.large_string()
        else chunk.cast(kind, safe=False)
        for piece in pieces
        for chunk in piece.chunks
    ]
    return pa.chunked_array(chunks, kind)


def _finest_time(kinds: set[pa.DataType], pieces: Sequence[pa.ChunkedArray]) -> pa.DataType:
    """The unit that holds every time exactly, or else text: nanoseconds end in the year 2262."""
    times = [piece for piece in pieces if piece.type in kinds]
    for kind in sorted(kinds, key=lambda kind: ["ns", "us", "ms", "s"].index(kind.unit)):
        with suppress(pa.ArrowInvalid):
            for piece in times:
                piece.cast(kind)
            return kind
    return pa.large_string()


def _with_categories(values: pa.ChunkedArray, old: pa.ChunkedArray) -> pa.ChunkedArray:
    """The old categories keep their order, and new ones follow."""
    known = [chunk.dictionary.cast(values.type) for chunk in old.chunks]
    categories = pa.chunked_array([*known, *values.chunks]).drop_null().unique()
    indices = pc.index_in(values, categories).combine_chunks()
    if len(categories) < 2 ** (old.type.index_type.bit_width - 1):
        indices = indices.cast(old.type.index_type)
    if is_text(values.type) and is_text(old.type.value_type):
        categories = categories.cast(old.type.value_type)
    coded = pa.DictionaryArray.from_arrays(indices, categories, ordered=old.type.ordered)
    return pa.chunked_array([coded])
