"""Excel workbooks. A formula is read as the value that it last showed."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import compress
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
import openpyxl
import pyarrow as pa
from openpyxl.cell import WriteOnlyCell
from openpyxl.xml.constants import ARC_CORE

from ncrt_core.errors import InputError
from ncrt_core.io.archives import open_zip
from ncrt_core.io.cells import column_of, is_text
from ncrt_core.io.document import Contents, Patch
from ncrt_core.io.formats.header import HEAD_ROWS, Header, find_header, find_stray_header, is_totals
from ncrt_core.io.formats.nfdump import SUMMARY_NOTE, summary_lines
from ncrt_core.io.formats.xlsx_package import Package
from ncrt_core.io.formats.xlsx_references import DeletedRows
from ncrt_core.io.formats.xlsx_sheet import SheetEdit, storable
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import in_quotes, unique_names
from ncrt_core.io.numerals import decimal_mark, text_to_numbers
from ncrt_core.io.places import Gaps, gaps_among, joined_gaps

_MAX_ROWS = 2**20  # Excel's own limit


@dataclass(frozen=True, eq=False)
class _Sheet:
    title: str
    is_hidden: bool
    header: Header
    header_row: int | None  # rows are numbered from 1, as in Excel
    rows: dict[int, tuple[Any, ...]]
    stray_names: tuple[str, ...]  # those of a header that stands among the rows
    unread: list[int]  # the rows of such a header, and of nfdump's summaries
    notes: tuple[str, ...]


class Workbook:
    """The table is the largest visible sheet, with any others that have the same columns."""

    def __init__(self, name: str, content: bytes) -> None:
        archive = open_zip(name, content)
        self.name = name
        with self._understood():
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [sheet for page in book.worksheets if (sheet := _read_sheet(name, page))]
            self.package = Package(name, archive)
        if not sheets:
            raise InputError(f"{name} is empty. Choose a file with a header and rows.")
        self.sheets = _table_sheets(sheets)
        self.gaps = _gaps(self.sheets, _like_largest(sheets))
        main = max(self.sheets, key=lambda sheet: (bool(sheet.stray_names), _size(sheet)))
        self.names = unique_names(main.stray_names or main.header.names)
        unread = [sheet for sheet in sheets if sheet not in self.sheets]
        unsaved = [s.title for s in self.sheets if self.package.has_unsaved_formulas(s.title)]
        said = {
            "its only table is on hidden sheets": [s.title for s in self.sheets if s.is_hidden],
            "hidden sheets are not read": [s.title for s in unread if s.is_hidden],
            "sheets with other columns are not read": [s.title for s in unread if not s.is_hidden],
            "formulas that no spreadsheet has worked out yet are read as empty, on": unsaved,
        }
        notes = [f"{name}: {words}: {in_quotes(which)}." for words, which in said.items() if which]
        self.notes = (*main.notes, *notes)

    def read(self) -> Contents:
        rows = [row for sheet in self.sheets for row in sheet.rows.values()]
        texts = (value for row in rows[:HEAD_ROWS] for value in row if isinstance(value, str))
        decimal = decimal_mark(texts) or "."
        columns = [
            _column([row[place] if place < len(row) else None for row in rows], decimal)
            for place in range(len(self.names))
        ]
        table = pa.table(columns, names=self.names)
        return Contents(table, "xlsx", notes=self.notes, gaps=self.gaps)

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        places = [(sheet.title, number) for sheet in self.sheets for number in sheet.rows]
        cells: dict[str, dict[int, dict[int, Any]]] = {s.title: {} for s in self.sheets}

        def put(column: int, where: Iterable[tuple[str, int]], values: Iterable[Any]) -> None:
            for (title, number), value in zip(where, values, strict=True):
                cells[title].setdefault(number, {})[column] = value

        changed = [self.names.index(name) + 1 for name in patch.cells]
        for column, new in zip(changed, patch.cells.values(), strict=True):
            put(column, [places[row] for row in new.rows], new.values)
        if patch.added:
            headers = [(sheet.title, sheet.header_row) for sheet in self.sheets if sheet.header_row]
            used = max(len(self.names), *map(self.package.last_formula_column, cells))
            for column, (name, values) in enumerate(patch.added.items(), start=used + 1):
                put(column, [*headers, *places], [name] * len(headers) + values.to_pylist())
        dropped = [places[row] for row in np.flatnonzero(~patch.keep)]
        deleted = DeletedRows({t: [n for title, n in dropped if title == t] for t in cells})
        label = next(iter(changed), None)
        with self._understood():
            self.package.change({t: SheetEdit(cells[t], label) for t in cells}, deleted)
        self.package.write(out)

    @contextmanager
    def _understood(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                yield
        except InputError:
            raise
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            raise InputError(f"{self.name} is a damaged workbook. Save it again.") from error


def write_xlsx(table: pa.Table, out: IO[bytes]) -> None:
    if len(table) >= _MAX_ROWS:
        raise InputError(
            f"A sheet holds {_MAX_ROWS - 1:,} rows, and this has {len(table):,}. "
            "Export as CSV or Parquet."
        )
    book = openpyxl.Workbook(write_only=True)
    with closing(book.create_sheet("flows")) as page:
        page.append([_cell(page, name) for name in table.column_names])
        for batch in table.to_batches(10_000):
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                page.append([_cell(page, value) for value in row])
    with TemporaryFile() as saved:
        book.save(saved)
        _copy_without_times(zipfile.ZipFile(saved), out)


def _copy_without_times(book: zipfile.ZipFile, out: IO[bytes]) -> None:
    """So that equal tables give equal files, as the checksum in a report needs."""
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in book.namelist():
            content = book.read(name)
            if name == ARC_CORE:
                content = re.sub(rb"<dcterms:(created|modified).*?</dcterms:\1>", b"", content)
            copy.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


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
    numbers = list(rows)
    starts = pa.array([",".join(map(_text, row[:2])) for row in rows.values()], pa.string())
    is_summary = summary_lines(starts, np.arange(len(numbers)))
    unread = list(compress(numbers, is_summary))
    if not (numbers := list(compress(numbers, ~is_summary))):
        return None
    width = max(len(rows[number]) for number in numbers)

    def texts(number: int) -> list[str]:
        return [*map(_text, rows[number]), *[""] * (width - len(rows[number]))]

    head = [texts(number) for number in numbers[:HEAD_ROWS]]
    header = find_header(name, head)
    header_row = None if header.row is None else numbers[header.row]
    data, notes, stray_names = numbers[header.first_data :], header.notes, tuple[str, ...]()
    said = (f"{name}: {SUMMARY_NOTE}",) if unread else ()
    wordy = ((n, texts(n)) for n in data if not {int, float}.intersection(map(type, rows[n])))
    if not header_row and (stray := find_stray_header(head[header.first_data :], wordy)):
        header_row, stray_names = stray
        unread += [n for n in data if rows[n] == rows[header_row]]
        notes = (f"{name}: row {header_row} is the header, and is not read as a row.",)
    data = [n for n in data if not header_row or rows[n] != rows[header_row]]
    if data and is_totals(texts(data[-1])):
        data.pop()
    is_hidden, own = page.sheet_state != "visible", {n: rows[n] for n in data}
    return _Sheet(page.title, is_hidden, header, header_row, own, stray_names, unread, notes + said)


def _size(sheet: _Sheet) -> int:
    return len(sheet.rows) * len(sheet.header.names)


def _table_sheets(sheets: list[_Sheet]) -> list[_Sheet]:
    """Hidden ones count only if every visible one is a cover page or a summary beside them."""
    largest = max(sheets, key=_size)

    def is_summary(sheet: _Sheet) -> bool:
        is_narrow = 2 * len(sheet.header.names) < len(largest.header.names)
        return not sheet.rows or (is_narrow and 2 * len(sheet.rows) < len(largest.rows))

    visible = [sheet for sheet in sheets if not sheet.is_hidden]
    return _like_largest(sheets if all(map(is_summary, visible)) else visible)


def _like_largest(sheets: list[_Sheet]) -> list[_Sheet]:
    names = max(sheets, key=_size).header.names
    return [sheet for sheet in sheets if sheet.header.names == names]


def _gaps(read: list[_Sheet], counted: list[_Sheet]) -> Gaps:
    """Places go first to the `counted` sheets, hidden or not: stored decisions rely on that."""

    def rows_and_gaps(sheet: _Sheet) -> tuple[int, Gaps]:
        if sheet not in read:
            return 0, ((0, len(sheet.rows) + len(sheet.unread)),)
        return len(sheet.rows), gaps_among(list(sheet.rows), sheet.unread)

    return joined_gaps(list(map(rows_and_gaps, counted)))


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


def _cell(page: Any, value: Any) -> Any:
    cell, value = WriteOnlyCell(page), storable(value)
    if isinstance(value, float):  # the library would round it to 16 digits
        cell.value, cell.data_type = repr(value), "n"
    elif isinstance(value, str):  # and would take some text for a formula
        cell.value, cell.data_type = value, "s"
    else:
        cell.value = value
    return cell
