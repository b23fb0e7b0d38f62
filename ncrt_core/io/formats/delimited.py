"""Rows of separated cells: pyarrow parses them, and changed cells are spliced into their lines."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ncrt_core.arrays import IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import is_number, is_text
from ncrt_core.io.columns import stack
from ncrt_core.io.document import Patch
from ncrt_core.io.formats.dialect import CellFinder, Dialect
from ncrt_core.io.formats.lines import Lines, join_texts, text_of
from ncrt_core.io.limits import MAX_LINE_BYTES, MIB
from ncrt_core.io.names import holds_label_word
from ncrt_core.io.numerals import (
    CODE,
    differ_only_as_text,
    has_scaled_numbers,
    may_hold_codes,
    text_to_numbers,
)

_SHORT_TIME = re.compile(r"\d\d:\d\d")  # the parser would add seconds
_SAMPLE_ROWS = 50
PART_BYTES = 32 * MIB


@dataclass(frozen=True, eq=False)
class Delimited:
    lines: Lines
    dialect: Dialect
    names: list[str]
    rows: IntVector  # the lines that hold data
    text_columns: frozenset[str] = frozenset()  # those that the file declares to be no numbers
    tails: pa.Array | None = None  # for each row, what followed its cells and is not in `lines`

    def parse(self) -> pa.Table:
        if not len(self.rows):
            return pa.table({name: pa.nulls(0) for name in self.names})
        sample = [self.dialect.split(self.lines[line]) for line in self.rows[:_SAMPLE_ROWS]]
        texts = {
            name
            for row in sample
            for name, cell in zip(self.names, row, strict=False)
            if CODE.fullmatch(cell) or _SHORT_TIME.fullmatch(cell)
        }
        parts = self._read_by_parts(texts)
        if mixed := {name for name in self.names if _is_mixed([part[name] for part in parts])}:
            parts.clear()
            parts = self._read_by_parts(texts | mixed)
        table = stack(parts)
        codes = self._codes(table)
        columns = [
            codes[name] if name in codes else self._settled(name, table[name])
            for name in self.names
        ]
        return pa.table(columns, names=self.names)

    def texts(self, only: Sequence[str] = ()) -> pa.Table:
        """Every column, or `only` some, with no cell taken for a number."""
        return stack(self._read_by_parts(set(self.names), only)) if len(self.rows) else self.parse()

    def write(
        self, patch: Patch, out: IO[bytes], headers: Mapping[int, str], preface: str = ""
    ) -> None:
        """`headers` replaces lines that are not data, and `preface` goes before them all."""
        replaced = dict(headers)
        for column, cells in patch.cells.items():
            finder = self.dialect.cell_finder(self.names.index(column))
            spelled = {value: self._cell(finder, row) for value, row in cells.examples.items()}
            first = [self._cell(finder, row) for row in range(min(len(self.rows), _SAMPLE_ROWS))]
            quoted = self.dialect.always_quotes(first)
            for line, value in zip(self.rows[cells.rows].tolist(), cells.values, strict=True):
                text = replaced.get(line) or self.lines[line]
                start, end = finder(text)
                cell = spelled.get(value) or self.dialect.spell(value, quoted=quoted)
                replaced[line] = text[:start] + cell + text[end:]
        pieces = [
            piece
            for column in patch.added.values()
            for piece in (self.dialect.gap, self.dialect.spell_column(column))
        ]
        pieces += [] if self.tails is None else [self.tails]
        suffixes = join_texts(*pieces) if pieces else None
        self.lines.write(out, patch, self.rows, replaced, suffixes, preface)

    def _cell(self, finder: CellFinder, row: int) -> str:
        line = self.lines[self.rows[row]]
        return line[slice(*finder(line))]

    def _codes(self, table: pa.Table) -> dict[str, pa.ChunkedArray]:
        """The text of the columns in which the parser made one number of 1.1 and 1.10."""
        is_large = len(self.lines.text) > MIB

        def is_worth_reading(name: str) -> bool:
            if not pa.types.is_floating(table[name].type):
                return False
            # Rates, of which KDD has fifteen, would have a large file parsed twice.
            is_rate = is_large and not holds_label_word(name) and _is_share(table[name])
            return not is_rate and may_hold_codes(table[name])

        if not (doubted := list(filter(is_worth_reading, self.names))):
            return {}
        texts, decimal = self.texts(doubted), self.dialect.decimal or "."
        return {n: texts[n] for n in doubted if differ_only_as_text(texts[n].unique(), decimal)}

    def _read_by_parts(self, texts: set[str], only: Sequence[str] = ()) -> list[pa.Table]:
        """While it works out types, the parser holds twice the size of whatever it was given."""
        parts = []
        for rows in np.array_split(
            self.rows, min(1 + len(self.lines.text) // PART_BYTES, len(self.rows))
        ):
            try:
                parts.append(self._read(rows, texts, only))
            except pa.ArrowInvalid:
                parts.append(self._read_naming_bad_row(rows, texts))
        return parts

    def _text(self, lines: IntVector) -> pa.Buffer:
        rows, dialect = self.lines.take(lines), self.dialect
        if dialect.alias:
            rows = pc.replace_substring(rows, dialect.alias, dialect.delimiter)
        if dialect.padded:  # the parser cannot skip spaces before a quote
            inside = rf"\\.|[^{dialect.quote}\\]" if dialect.backslash else f"[^{dialect.quote}]"
            quoted = f"(?:{dialect.quote}(?:{inside})*{dialect.quote})*"
            pattern = f"(^|[{dialect.delimiter}]) *({quoted})"
            rows = pc.replace_substring_regex(rows, pattern, r"\1\2")
        return text_of(rows)

    def _read(
        self,
        rows: IntVector,
        texts: set[str],
        only: Sequence[str] = (),
        on_bad_row: Callable[[csv.InvalidRow], str] | None = None,
    ) -> pa.Table:
        dialect, text = self.dialect, self._text(rows)
        return csv.read_csv(
            pa.BufferReader(text if len(rows) > 1 else text.to_pybytes() + b"\n"),
            csv.ReadOptions(
                column_names=self.names, block_size=2 * MAX_LINE_BYTES, use_threads=not on_bad_row
            ),
            csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quote or False,
                escape_char="\\" if dialect.backslash else False,
                newlines_in_values=self.lines.has_inner_breaks,
                invalid_row_handler=on_bad_row,
            ),
            csv.ConvertOptions(
                check_utf8=False,
                include_columns=only,
                column_types=dict.fromkeys(texts, pa.string()),
                null_values=["", "NaN", "nan", dialect.unset],
                strings_can_be_null=True,
                true_values=["True", "true", "TRUE"],
                false_values=["False", "false", "FALSE"],
                decimal_point="," if dialect.decimal == "," else ".",
                timestamp_parsers=["\n"],  # matches nothing: times stay as they were written
            ),
        )

    def _read_naming_bad_row(self, rows: IntVector, texts: set[str]) -> pa.Table:
        """Only a single-threaded read knows a bad row's number."""
        bad: list[csv.InvalidRow] = []

        def stop_at(row: csv.InvalidRow) -> str:
            bad.append(row)
            return "error"

        try:
            return self._read(rows, texts, on_bad_row=stop_at)
        except pa.ArrowInvalid as error:
            if not bad:
                raise self.lines.error(rows[0], "the rows cannot be parsed.") from error
            line = rows[bad[0].number - 1]
            raise wrong_width(self.lines, line, len(self.names), bad[0].actual_columns) from error

    def _settled(self, name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
        """Numbers that the parser took for text, such as 1 234,5 beside #N/A, become numbers."""
        if pa.types.is_temporal(column.type):
            return column.cast(pa.string())
        if not is_text(column.type):
            return column
        column = self.dialect.decoded(column)
        if name in self.text_columns or (holds_label_word(name) and has_scaled_numbers(column)):
            return column
        numbers = text_to_numbers(column, self.dialect.decimal or ".")
        if self.dialect.decimal is None and numbers.type != column.type:
            row = pc.index(pc.match_substring(column, ","), True).as_py()
            if row >= 0 and not numbers.equals(text_to_numbers(column, ",")):
                raise self.lines.error(
                    self.rows[row],
                    f'the comma in "{column[row]}" ({name}) may mark decimals or thousands. '
                    "Save the file without thousands separators, or with decimal points.",
                )
        return numbers


def wrong_width(lines: Lines, line: int, columns: int, cells: int) -> InputError:
    return lines.error(
        line,
        f"the table has {columns} columns, but this row has {cells}. Mend or remove that line.",
    )


def _is_share(numbers: pa.ChunkedArray) -> bool:
    return bool(pc.all(pc.less_equal(pc.abs(numbers), 1)).as_py())


def _is_mixed(parts: list[pa.ChunkedArray]) -> bool:
    """Whether the parts were read as types that only their text has in common."""
    return len({is_number(p.type) or p.type for p in parts if not pa.types.is_null(p.type)}) > 1
