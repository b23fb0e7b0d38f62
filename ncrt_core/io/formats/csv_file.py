"""CSV, TSV and their kin, Argus flows among them, as programs and people save them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Literal

import numpy as np
import pyarrow as pa

from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.document import Contents, Patch
from ncrt_core.io.formats.delimited import Delimited
from ncrt_core.io.formats.dialect import Dialect
from ncrt_core.io.formats.header import HEAD_ROWS, Row, find_header, find_stray_header, is_totals
from ncrt_core.io.formats.lines import BLANK, Lines, join_texts, line_ending, text_of
from ncrt_core.io.formats.nfdump import SUMMARY_NOTE, summary_lines
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import unique_names
from ncrt_core.io.numerals import decimal_mark
from ncrt_core.io.places import Gaps, gaps_among

_DELIMITERS = "\t;|,"  # rarest in ordinary text first
_EMPTY_ROW = f'(?:{BLANK}|[;|,"])*$'
_NAMES_COMPARED = 30
_BATCH_ROWS = 2**15


class CsvFile:
    def __init__(self, lines: Lines) -> None:
        filled, summaries = _filled_lines(lines)
        dialect = _sniff(lines, filled[:HEAD_ROWS])
        lines = dialect.records(lines)
        if lines.has_inner_breaks:
            filled, summaries = _filled_lines(lines)
        head = [dialect.split(lines[line]) for line in filled[:HEAD_ROWS]]
        header = find_header(lines.name, head)
        self.names, self.notes = header.names, list(header.notes)
        self.header: Literal["top", "stray", "none"] = "none"
        rows, head = filled[header.first_data :], head[header.first_data :]
        self.header_lines: list[int] = []
        if header.row is not None:
            self.header, self.header_lines = "top", [filled[header.row]]
        elif stray := _stray_header(lines, dialect, rows, head):
            line, self.names = stray
            self.header, self.header_lines, rows = "stray", [line], rows[rows != line]
            number = lines.numbers(np.array([line]))[0]
            self.notes = [f"{lines.name}: line {number} is the header, and is not read as a row."]
        if self.header_lines:
            repeats = lines.starting(_header_pattern(self.names, dialect))[rows]
            self.header_lines += rows[repeats].tolist()
            rows = rows[~repeats]
            if repeats.any():
                self.notes.append(f"{lines.name}: the repeated header is not read as a row.")
        if len(rows) and is_totals(dialect.split(lines[rows[-1]])):
            rows = rows[:-1]
            self.notes.append(f"{lines.name}: the row of totals is not read.")
        if len(summaries):
            self.notes.append(f"{lines.name}: {SUMMARY_NOTE}")
        self.summaries = summaries[summaries > filled[0]]
        dialect = replace(dialect, decimal=_decimal_mark(dialect, head))
        self.body = Delimited(lines, dialect, unique_names(self.names), rows)

    def read(self) -> Contents:
        dialect = self.body.dialect
        is_plain = self.header == "top" and dialect.delimiter == "," and dialect.decimal == "."
        return Contents(
            self.body.parse(),
            "csv" if is_plain else "text",
            repr((dialect, self.header, self.body.names)),
            tuple(self.notes),
            self._gaps(),
            self.header,
        )

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        lines, dialect, names = self.body.lines, self.body.dialect, self.names
        added = [dialect.spell(name) for name in patch.added]
        headers = {}
        for line in self.header_lines if added else ():
            text = lines[line]
            cells = [text[start:end] for start, end in dialect.spans(text)] + [""] * len(names)
            headers[line] = dialect.delimiter.join(cells[: len(names)] + added) + line_ending(text)
        preface = ""
        if added and not self.header_lines:  # without names, nobody could tell what was added
            preface = dialect.delimiter.join([*names, *added]) + (line_ending(lines[0]) or "\n")
        self.body.write(patch, out, headers, preface)

    def _gaps(self) -> Gaps:
        """Stored decisions count a stray header, and a summary that is as wide as the rows."""
        lines, dialect = self.body.lines, self.body.dialect
        unread = [n for n in self.summaries if len(dialect.spans(lines[n])) == len(self.names)]
        unread += self.header_lines if self.header == "stray" else []
        return gaps_among(self.body.rows, unread)


def write_csv(table: pa.Table, out: IO[bytes]) -> None:
    """Plain CSV in UTF-8, with quotes only where they are needed."""
    dialect = Dialect(",")
    out.write((",".join(map(dialect.spell, table.column_names)) + "\n").encode())
    for batch in table.to_batches(_BATCH_ROWS):
        pieces = [
            piece for column in batch.columns for piece in (dialect.spell_column(column), ",")
        ]
        out.write(text_of(join_texts(*pieces[:-1], "\n")))


def _filled_lines(lines: Lines) -> tuple[IntVector, IntVector]:
    """Those that are not empty: the table's own, and those of nfdump's summaries."""
    filled = np.flatnonzero(~lines.starting(_EMPTY_ROW))
    is_summary = summary_lines(lines.array, filled)
    return filled[~is_summary], filled[is_summary]


def _stray_header(
    lines: Lines, dialect: Dialect, rows: IntVector, head: Sequence[Row]
) -> tuple[int, tuple[str, ...]] | None:
    edge = f"[{dialect.delimiter}]"
    has_number = lines.holding(rf'(?:^|{edge})[ "]*-?\d[\d.,]*[ "]*(?:{edge}|[\r\n]|$)')
    wordy = rows[~has_number[rows]].tolist()
    return find_stray_header(head, ((line, dialect.split(lines[line])) for line in wordy))


def _sniff(lines: Lines, filled: IntVector) -> Dialect:
    """The delimiter is the one that cuts the most lines into the same number of cells."""
    if not len(filled):
        raise InputError(f"{lines.name} is empty. Choose a file with a header and rows.")
    head = "".join(lines[line] for line in filled)
    bare = re.split(r"[\r\n]+", re.sub(r'(?<![^\t;|,\r\n ])"[^"]*(?:""[^"]*)*"', "x", head))

    def agreement(delimiter: str) -> tuple[int, int]:
        counts = Counter(line.count(delimiter) for line in bare if delimiter in line)
        return max(((times, count) for count, times in counts.items()), default=(0, 0))

    delimiter = max(_DELIMITERS, key=agreement)
    times, count = agreement(delimiter)
    if not times:
        raise InputError(
            f"{lines.name} has only one column. "
            "Save it with commas, semicolons, tabs or bars between its cells."
        )
    check_columns(lines.name, max(line.count(delimiter) for line in bare) + 1)
    usual = [line for line in bare if line.count(delimiter) == count][-1]
    return Dialect(delimiter, padded=usual.count(delimiter + " ") == count)


def _header_pattern(names: tuple[str, ...], dialect: Dialect) -> str:
    """The header again, perhaps quoted or padded otherwise, as where files were joined."""
    edge = r'[ "\x{feff}]*'
    cells = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", name) for name in names[:_NAMES_COMPARED])
    between = f"{edge}[{dialect.delimiter}]{edge}"
    return rf"(?i){edge}{between.join(cells)}{edge}(?:[{dialect.delimiter}\r\n]|$)"


def _decimal_mark(dialect: Dialect, rows: list[list[str]]) -> str | None:
    cells = {cell for row in rows for cell in row}
    has_commas = any("," in cell for cell in cells)
    usual = {",": ".", ";": "," if has_commas else None}
    return decimal_mark(cells) or usual.get(dialect.delimiter)
