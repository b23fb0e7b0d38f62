"""Finding the header among the first rows of a sheet or a delimited file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median

from ncrt_core.io.cells import PLACEHOLDERS, fold
from ncrt_core.io.names import holds_label_word
from ncrt_core.io.numerals import looks_numeric
from ncrt_core.known_columns import KNOWN

HEAD_ROWS = 100
_TRIED_ROWS = 1000  # as a stray header
Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    row: int | None  # None where the file has none
    first_data: int
    names: tuple[str, ...]  # one for each cell of a data row
    notes: tuple[str, ...] = ()


def find_header(name: str, rows: Sequence[Row]) -> Header:
    """`rows` are the first rows that are not empty, with their cells trimmed."""
    full, numeric = _usual_rows(rows)
    width = len(full[0])
    usual = median(map(_filled, rows[len(rows) // 2 :]))
    wide = [place for place, row in enumerate(rows) if 2 * _filled(row) > usual]
    start = next((p for p in wide if _is_data(rows[p], numeric, width)), len(rows))
    above = [place for place in wide if place < start]
    if above:
        place = max(above, key=lambda p: _likeness_to_header(rows[p], p, bool(numeric)))
    elif _counts_columns(rows[start]):
        place = start
    else:
        return _headerless(name, rows[start], start)
    notes = [f"{name}: what stands above the header is not read."] if place else []
    first_data = place + 1
    if first_data + 1 < len(rows) and _is_units(rows[first_data], numeric):
        first_data += 1
        notes.append(f"{name}: the row of units below the header is not read.")
    return Header(place, first_data, _fitted(rows[place], full), tuple(notes))


def find_stray_header(
    head: Sequence[Row], others: Iterable[tuple[int, Row]]
) -> tuple[int, tuple[str, ...]] | None:
    """The place and names of a header that was shuffled or sorted in among the rows.

    `head` starts a table with no header on top. `others` are its rows without numbers, by place.
    """
    full, numeric = _usual_rows(head)
    data = [row for row in full if _is_data(row, numeric, len(row))]
    if not data:
        return None
    seen = [set(map(fold, column)) - {""} for column in zip(*data, strict=True)]
    for place, row in islice(others, _TRIED_ROWS):
        names = _fitted(row, data)
        if len(names) == len(seen) and _names_columns(list(map(fold, names)), numeric, seen):
            return place, names
    return None


def is_totals(row: Row) -> bool:
    """Whether a table's last row is a spreadsheet's sum of the others."""
    cells = [cell for cell in row if cell]
    is_named = bool(cells) and re.fullmatch(r"(grand )?totals?:?|sum:?", fold(cells[0]))
    return bool(is_named) and len(cells) > 1 and all(map(looks_numeric, cells[1:]))


def _usual_rows(rows: Sequence[Row]) -> tuple[list[Row], list[int]]:
    """The later rows that have the commonest width, and the columns in which they hold numbers."""
    body = rows[len(rows) // 2 :]
    width = Counter(map(len, body)).most_common(1)[0][0]
    full = [row for row in body if len(row) == width]
    numeric = [
        column
        for column in range(width)
        if 2 * sum(looks_numeric(row[column]) for row in full) > len(full)
    ]
    return full, numeric


def _names_columns(row: Row, numeric: list[int], seen: list[set[str]]) -> bool:
    """Unlike a damaged flow, a header has a word for most columns, and none of their values."""
    is_new = not any(cell in values for cell, values in zip(row, seen, strict=True))
    named = {cell for cell in row if cell not in PLACEHOLDERS}
    # pandas leaves its first column, of row numbers, without a name.
    are_named = all(row[column] in named for column in numeric if column or row[0])
    is_varied = 4 * len(named) >= 3 * sum(map(bool, seen))
    return is_new and are_named and is_varied and not any(map(looks_numeric, row))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _likeness_to_header(row: Row, place: int, data_has_numbers: bool) -> tuple[int, bool, int]:
    """Titles and group names fill fewer cells or repeat themselves, and come earlier."""
    names_label = any(map(holds_label_word, row))
    if data_has_numbers:
        return len(set(row) - {""}), names_label, place
    return _filled(row), names_label, -place


def _is_data(row: Row, numeric: list[int], width: int) -> bool:
    if len(row) < width or not numeric:
        return False
    numbers = sum(looks_numeric(row[column]) for column in numeric)
    gaps = sum(fold(row[column]) in PLACEHOLDERS for column in numeric)
    return numbers > 0 and 2 * (numbers + gaps) > len(numeric)


def _is_units(row: Row, numeric: list[int]) -> bool:
    cells = [row[column] for column in numeric if column < len(row)]
    written = [cell for cell in cells if fold(cell) not in PLACEHOLDERS]
    is_flow = len(written) < 2 and _filled(row) > _filled(cells)  # with its numbers missing
    return not is_flow and not any(map(looks_numeric, row))


def _counts_columns(row: Row) -> bool:
    """pandas names the columns of a bare matrix 0, 1, 2…"""
    numbers = [cell for cell in row if looks_numeric(cell)]
    return len(numbers) > 1 and numbers == [str(place) for place in range(len(numbers))]


def _fitted(names: Row, data: Sequence[Row]) -> tuple[str, ...]:
    """A separator at the end of only the header, or of only the rows, adds no column."""
    width = len(data[0])
    if any(names[width:]) or any(any(row[len(names) :]) for row in data):
        return tuple(names)
    return (*names[:width], *[""] * (width - len(names)))


def _headerless(name: str, row: Row, start: int) -> Header:
    for tool in KNOWN.tools:
        if known := tool.header_for(row):
            note = f"{name} has no header; its columns are named as in {tool.name}."
            return Header(None, start, (*known, *row[len(known) :]), (note,))
    names = tuple(f"column {place}" for place in range(1, len(row) + 1))
    return Header(None, start, names, (f"{name} has no header; its columns are numbered.",))
