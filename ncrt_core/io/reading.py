"""Files, or a DataFrame, as one table."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from ncrt_core.errors import InputError
from ncrt_core.io.archives import tables_in
from ncrt_core.io.cells import fold
from ncrt_core.io.columns import stack, to_series
from ncrt_core.io.document import Contents
from ncrt_core.io.formats import open_document
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import UNNAMED, in_quotes, unique_names
from ncrt_core.io.partitions import key_values, not_stored, with_keys
from ncrt_core.io.sources import source_bytes
from ncrt_core.io.table import Part, Source, Table

FILE_COLUMN = "source file"


class _Found(NamedTuple):
    """One table of a source."""

    name: str
    source: int
    entry: str | None
    contents: Contents


def read_table(sources: Sequence[Source]) -> Table:
    parts, tables, notes = _parts_of(list(_tables_of(sources)))
    known = list(dict.fromkeys(column for part in parts for column in part.columns))
    source_rows = [0] * len(sources)
    for part in parts:
        source_rows[part.source] += part.rows.stop - part.rows.start
    check_columns(sources[0].name, len(known))
    notes += _notes_on_missing_columns(parts, known)
    frame = _drained(tables)
    file_column = unique_names([*known, FILE_COLUMN])[-1] if len(parts) > 1 else None
    if file_column:
        names = pd.array([part.name for part in parts], dtype="str")
        sizes = [part.rows.stop - part.rows.start for part in parts]
        frame[file_column] = pd.Series(pd.Categorical(names).repeat(sizes))
    return Table(
        pd.DataFrame(frame, copy=False),
        tuple(sources),
        tuple(source_rows),
        tuple(parts),
        file_column,
        tuple(notes),
    )


def table_from_frame(frame: pd.DataFrame) -> Table:
    check_columns("The table", frame.shape[1])
    if frame.empty:
        raise InputError("The table is empty. Give a DataFrame with features, a label and rows.")
    raw = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
    frame = frame.reset_index(drop=True).set_axis(unique_names(raw), axis="columns")
    return Table(pd.DataFrame({name: _simple(frame[name]) for name in frame}, copy=False))


def _simple(column: pd.Series) -> pd.Series:
    """Cells that can be counted and compared: lists, records and bytes become their text."""
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if isinstance(column.dtype, pd.ArrowDtype):
        return to_series(pa.chunked_array(pa.array(column)))
    if pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer", "bytes"):
        return column.map(
            lambda cell: (
                str(cell) if pd.api.types.is_list_like(cell) or isinstance(cell, bytes) else cell
            )
        )
    return column


def _tables_of(sources: Sequence[Source]) -> Iterator[_Found]:
    for index, source in enumerate(sources):
        for member in tables_in(source.name, source_bytes(source)):
            yield _Found(member.name, index, member.entry, open_document(member).read())


def _parts_of(found: list[_Found]) -> tuple[list[Part], list[pa.Table], list[str]]:
    """With each part's rows under the whole table's column names, and the notes."""
    parts: list[Part] = []
    tables, notes, start = [], list[str](), 0
    known: list[str] = []
    strays = (f.contents.rows.column_names for f in found if f.contents.header == "stray")
    stray: list[str] = next(strays, [])
    all_keys = key_values([entry or name for name, _, entry, _ in found])
    for (name, index, entry, contents), keys in zip(found, all_keys, strict=True):
        keys = not_stored(keys, contents.rows.column_names) if contents.format == "parquet" else {}
        rows, own = with_keys(contents.rows, keys), dict[str, str]()
        # Where a shuffled table was split, one of its files got the header.
        if contents.header == "none" and rows.num_columns == len(stray):
            own = dict(zip(stray, rows.column_names, strict=True))
            rows = rows.rename_columns(stray)
            notes.append(f"{name} has no header; its columns are named as in the other files.")
        else:
            notes += contents.notes
        rows = _without_spacers(name, rows)
        columns = {c: own.get(o, o) for c, o in _matched(name, rows.column_names, known).items()}
        known += [column for column in columns if column not in known]
        span, start = slice(start, start + len(rows)), start + len(rows)
        form = contents.format, contents.dialect, contents.gaps, tuple(keys)
        parts.append(Part(name, index, entry, span, columns, *form))
        tables.append(rows.rename_columns(list(columns)))
    if named := list(dict.fromkeys(key for part in parts for key in part.keys)):
        notes.append(f"Read from the names of partition folders: {in_quotes(named)}.")
    return parts, tables, notes


def _without_spacers(name: str, rows: pa.Table) -> pa.Table:
    """Columns with neither a name nor a value are a sheet's layout, not data."""
    if not len(rows):
        raise InputError(f"{name} has a header but no rows. Choose a file with flows in it.")
    return rows.drop_columns(
        [
            column
            for column in rows.column_names
            if column.startswith(UNNAMED) and rows[column].null_count == len(rows)
        ]
    )


def _matched(name: str, own: list[str], known: list[str]) -> dict[str, str]:
    """The table's name for each of a file's columns: the same, or the same in another case."""
    exact = set(own).intersection(known)
    free = {fold(column): column for column in known if column not in exact}
    columns = {c if c in exact else free.pop(fold(c), c): c for c in own}
    if known and 2 * len(set(known).intersection(columns)) < min(len(known), len(own)):
        raise InputError(
            f"{name} has few columns in common with the files before it: it has {in_quotes(own)}. "
            "Open it on its own, or leave it out."
        )
    return columns


def _notes_on_missing_columns(parts: list[Part], known: list[str]) -> list[str]:
    missing = {part.name: [c for c in known if c not in part.columns] for part in parts}
    return [
        f"{name} has no {in_quotes(columns)}; those cells are empty."
        for name, columns in missing.items()
        if columns
    ]


def _drained(tables: list[pa.Table]) -> dict[str, pd.Series]:
    """Frees each column as it is converted, so that the table is never in memory twice."""
    whole = stack(tables)
    columns = dict(zip(whole.column_names, whole.columns, strict=True))
    tables.clear()
    del whole
    names = list(columns)
    with ThreadPoolExecutor(2) as pool:
        converted = pool.map(lambda name: to_series(columns.pop(name)), names)
    return dict(zip(names, converted, strict=True))
