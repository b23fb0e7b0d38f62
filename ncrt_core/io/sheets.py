"""Reports and change logs, which people open in spreadsheets."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.io.archives import compressing, tables_in
from ncrt_core.io.atomic import atomic_write
from ncrt_core.io.cells import as_text, column_of, is_text
from ncrt_core.io.formats import WRITERS, open_document
from ncrt_core.io.formats.csv_file import CsvFile
from ncrt_core.io.formats.lines import join_texts
from ncrt_core.io.signatures import BINARY_FORMATS, table_suffix

_FORMULA = r"(\s*[=+\-@]|[\t\r])"
_HARMLESS = r"^\s*([+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|-)\s*$"


def write_sheet(frame: pd.DataFrame, dest: Path) -> None:
    """Parquet or xlsx where the name says so, and otherwise CSV."""
    kind = BINARY_FORMATS.get(table_suffix(dest.name), "csv")
    names = [str(name) for name in frame.columns]
    columns = [column_of(cells) for _, cells in frame.items()]
    if kind == "csv":
        names = _defused(pa.array(names, pa.string())).to_pylist()
        columns = [_defused(column) for column in columns]
    with atomic_write(dest) as path, path.open("wb") as file, compressing(file, dest.name) as out:
        WRITERS[kind](pa.table(columns, names=names), out)


def read_sheet(name: str, content: bytes) -> pd.DataFrame:
    """Every cell as text, since "007" must stay what it is. The index is each row's line."""
    document = open_document(next(tables_in(name, content)))
    if isinstance(document, CsvFile):
        rows, lines = document.body.texts(), document.body.lines.numbers(document.body.rows)
    else:
        rows = document.read().rows
        lines = np.arange(len(rows)) + 2
    texts = [_unguarded(as_text(column).fill_null("")) for column in rows.columns]
    return pa.table(texts, names=rows.column_names).to_pandas().set_axis(lines)


def _defused(column: pa.Array) -> pa.Array:
    """A leading apostrophe makes a spreadsheet show a formula instead of running it."""
    if not is_text(column.type) and not pa.types.is_dictionary(column.type):
        return column
    texts = as_text(column)
    is_formula = pc.and_not(
        pc.match_substring_regex(texts, f"^{_FORMULA}"), pc.match_substring_regex(texts, _HARMLESS)
    )
    return pc.if_else(is_formula, join_texts("'", texts), texts)


def _unguarded(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(texts, f"^'{_FORMULA}", r"\1")
