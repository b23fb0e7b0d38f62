"""Excel workbooks. A formula is read, and written back, as the value that it last showed."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import IO, Any

import numpy as np
import pyarrow as pa

from ncrt_core.errors import InputError
from ncrt_core.tables.cells import column_of, is_text
from ncrt_core.tables.document import Contents, Patch
from ncrt_core.tables.formats.header import HEAD_ROWS, Header, find_header, is_totals
from ncrt_core.tables.limits import check_columns
from ncrt_core.tables.names import in_quotes, unique_names
from ncrt_core.tables.numerals import decimal_mark, text_to_numbers

_MAX_ROWS, _MAX_TEXT = 2**20, 32_767  # Excel's own limits
_EXACT_INTEGERS = 2**53


@dataclass(frozen=True, eq=False)
class _Sheet:
    title: str
    header: Header
    header_row: int | None  # rows are numbered from 1, as in Excel
    rows: dict[int, tuple[Any, ...]]


class Workbook:
    """The table is the largest sheet, with any others that have the same columns."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        with self._opened(read_only=True) as book:
            sheets = [sheet for page in book.worksheets if (sheet := _read_sheet(name, page))]
        if not sheets:
            raise InputError(f"{name} is empty. Choose a file with a header and rows.")
        header = max(sheets, key=lambda sheet: len(sheet.rows) * len(sheet.header.names)).header
        self.sheets = [sheet for sheet in sheets if sheet.header.names == header.names]
        self.names, self.notes = unique_names(header.names), header.notes
        if others := [sheet.title for sheet in sheets if sheet not in self.sheets]:
            self.notes += (f"{name}: sheets with other columns are not read: {in_quotes(others)}.",)

    def read(self) -> Contents:
        rows = [row for sheet in self.sheets for row in sheet.rows.values()]
        texts = (value for row in rows[:HEAD_ROWS] for value in row if isinstance(value, str))
        decimal = decimal_mark(texts) or "."
        columns = [
            _column([row[place] if place < len(row) else None for row in rows], decimal)
            for place in range(len(self.names))
        ]
        return Contents(pa.table(columns, names=self.names), "xlsx", notes=self.notes)

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        with self._opened(read_only=False) as book:
            places = [(book[sheet.title], row) for sheet in self.sheets for row in sheet.rows]
        for cell in (
            cell for page, number in places for cell in _row(page, number, len(self.names))
        ):
            if isinstance(cell.value, float):
                _set(cell, cell.value)
        for name, cells in patch.cells.items():
            for row, value in zip(cells.rows, cells.values, strict=True):
                page, number = places[row]
                _set(page.cell(number, self.names.index(name) + 1), value)
        for place, (name, column) in enumerate(patch.added.items(), start=len(self.names) + 1):
            for (page, number), value in zip(places, column.to_pylist(), strict=True):
                _set(page.cell(number, place), value)
            for sheet in self.sheets:
                if sheet.header_row:
                    _set(book[sheet.title].cell(sheet.header_row, place), name)
        for sheet in self.sheets:
            page = book[sheet.title]
            dropped = [places[row] for row in np.flatnonzero(~patch.keep)]
            _delete_rows(page, [number for owner, number in dropped if owner is page])
        book.save(out)

    @contextmanager
    def _opened(self, *, read_only: bool) -> Iterator[Any]:
        import openpyxl

        try:
            with warnings.catch_warnings(action="ignore"):  # about styles that it cannot keep
                yield openpyxl.load_workbook(
                    io.BytesIO(self.content), read_only=read_only, data_only=True, rich_text=False
                )
        except InputError:
            raise
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            raise InputError(f"{self.name} is a damaged workbook. Save it again.") from error


def write_xlsx(table: pa.Table, out: IO[bytes]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    if len(table) >= _MAX_ROWS:
        raise InputError(
            f"A sheet holds {_MAX_ROWS - 1:,} rows, and this has {len(table):,}. "
            "Export as CSV or Parquet."
        )
    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet("flows")
    page.append([_set(WriteOnlyCell(page), name) for name in table.column_names])
    for batch in table.to_batches(10_000):
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            page.append([_set(WriteOnlyCell(page), value) for value in row])
    book.save(out)


def _read_sheet(name: str, page: Any) -> _Sheet | None:
    page.reset_dimensions()  # the stated size is often wrong
    rows = {}
    for number, row in enumerate(page.iter_rows(values_only=True), start=1):
        if number > _MAX_ROWS:
            raise InputError(f"{name} has more rows than a sheet can. Save it again.")
        filled = [place for place, value in enumerate(row) if _text(value)]
        if filled:
            check_columns(name, filled[-1] + 1)
            rows[number] = row[: filled[-1] + 1]
    if not rows:
        return None
    numbers, width = list(rows), max(map(len, rows.values()))

    def texts(number: int) -> list[str]:
        return [*map(_text, rows[number]), *[""] * (width - len(rows[number]))]

    header = find_header(name, [texts(number) for number in numbers[:HEAD_ROWS]])
    header_row = None if header.row is None else numbers[header.row]
    data = [
        n for n in numbers[header.first_data :] if not header_row or rows[n] != rows[header_row]
    ]
    if data and is_totals(texts(data[-1])):
        data.pop()
    return _Sheet(page.title, header, header_row, {number: rows[number] for number in data})


def _row(page: Any, number: int, width: int) -> tuple[Any, ...]:
    return next(page.iter_rows(number, number, 1, width))


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _column(values: list[Any], decimal: str) -> pa.ChunkedArray:
    """Numbers stand beside the text inf and #N/A, and are text where a locale did not fit."""
    column = pa.chunked_array([column_of(values)])
    has_numbers = any(type(value) in (int, float) for value in values)
    if not is_text(column.type) or not (has_numbers or decimal == ","):
        return column
    spelled = [str(v).replace(".", decimal) if isinstance(v, float) else v for v in values]
    numbers = text_to_numbers(pa.chunked_array([column_of(spelled)]), decimal)
    return column if is_text(numbers.type) else numbers


def _set(cell: Any, value: Any) -> Any:
    """What a sheet cannot hold as it is becomes text, and text never becomes a formula."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if isinstance(value, float) and math.isnan(value):
        value = None
    if isinstance(value, float):
        fits = math.isfinite(value)
    elif isinstance(value, int):
        fits = abs(value) <= _EXACT_INTEGERS
    elif isinstance(value, datetime | time):
        fits = value.tzinfo is None
    else:
        fits = value is None or isinstance(value, date | timedelta | Decimal)
    if fits and isinstance(value, float):  # the library would round it to 16 digits
        cell.value, cell.data_type = repr(value), "n"
        return cell
    if fits:
        cell.value = value
        return cell
    text = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
    if len(text) > _MAX_TEXT:
        raise InputError(
            f"A cell is longer than a sheet's {_MAX_TEXT:,} characters. Export as CSV."
        )
    cell.value, cell.data_type = text, "s"
    return cell


def _delete_rows(page: Any, numbers: list[int]) -> None:
    """One pass, since the library's own deletion moves every later row each time."""
    if not numbers:
        return
    last, letter = page.max_row, page.cell(1, page.max_column).column_letter
    ends = [*numbers[1:], last + 1]
    for gone, (number, end) in enumerate(zip(numbers, ends, strict=True), start=1):
        if number + 1 < end:
            page.move_range(f"A{number + 1}:{letter}{end - 1}", rows=-gone)
    page.delete_rows(last - len(numbers) + 1, len(numbers))
