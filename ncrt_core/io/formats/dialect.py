"""How the cells of a delimited file are separated, quoted and spelled."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.io.cells import as_text, is_number
from ncrt_core.io.formats.lines import Lines

Span = tuple[int, int]
CellFinder = Callable[[str], Span]
_END = r"(?:\r\n|\n|\r|$)"


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str = '"'  # empty where cells are never quoted
    backslash: bool = False  # whether a backslash escapes the next character
    padded: bool = False  # whether spaces may follow a delimiter
    alias: str = ""  # a second spelling of the delimiter
    unset: str = ""  # how an empty cell is written
    decimal: str | None = "."  # None where the file does not show which mark it uses

    @property
    def gap(self) -> str:
        """What stands before a cell that is added to a row."""
        return self.delimiter + " " * self.padded

    def records(self, lines: Lines) -> Lines:
        """Lines, joined where a quoted cell holds a line break."""
        if not self.quote:
            return lines
        strict = self._cell(after_quote=" *")
        return lines.joined(
            self.quote,
            closed=f"(?:{self._cell()}{self._separator})*{self._cell()}{_END}$",
            record=f"(?:{strict}{self._separator})*+{strict}{_END}",
        )

    def spans(self, line: str) -> list[Span]:
        spans, start = [], 0
        while match := self._next_cell.match(line, start):
            spans.append(match.span(1))
            if match.end(1) == match.end():
                break
            start = match.end()
        return spans

    def split(self, line: str) -> list[str]:
        return [self.unquoted(line[start:end]) for start, end in self.spans(line)]

    def cell_finder(self, column: int) -> CellFinder:
        """Finds this column's cell in a line, without the dialect's padding."""
        padding = " *" if self.padded else ""
        before = f"(?:{self._cell()}{self._separator}){{{column}}}+"
        pattern = re.compile(f"{before}{padding}({self._cell()})")

        def span(line: str) -> Span:
            match = pattern.match(line)
            assert match, "every row was parsed with this many cells"
            return match.span(1)

        return span

    def unquoted(self, cell: str) -> str:
        cell = cell.strip()
        if not self.quote or len(cell) < 2 or not cell[0] == cell[-1] == self.quote:
            return cell
        return cell[1:-1].replace(self.quote * 2, self.quote)

    def decoded(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        """What a column's cells mean, for a format with escapes that the parser does not know."""
        return texts

    def always_quotes(self, cells: list[str]) -> bool:
        """Whether cells like these are quoted even where they need not be."""
        texts = {cell: self.unquoted(cell) for cell in cells}
        plain = [cell for cell, text in texts.items() if text and self.spell(text) == text]
        return bool(plain) and all(texts[cell] != cell.strip() for cell in plain)

    def spell(self, value: Any, *, quoted: bool = False) -> str:
        if value is None:
            return self.unset
        text = str(value)
        if isinstance(value, float):
            text = text.replace(".", self.decimal or ".")
        return self._spell_text(text, quoted=quoted)

    def spell_column(self, column: pa.Array) -> pa.Array:
        if is_number(column.type) and self.decimal != self.delimiter:
            texts = pc.replace_substring(as_text(column), ".", self.decimal or ".")
        else:
            is_flat = not pa.types.is_nested(column.type) and not pa.types.is_null(column.type)
            coded = pc.dictionary_encode(column if is_flat else as_text(column))
            spelled = [self.spell(value) for value in coded.dictionary.to_pylist()]
            texts = pa.array(spelled, pa.large_string()).take(coded.indices)
        return texts.fill_null(self.unset)

    def _spell_text(self, text: str, *, quoted: bool) -> str:
        if not quoted and not self._needs_care.search(text):
            return text
        return self.quote + text.replace(self.quote, self.quote * 2) + self.quote

    @cached_property
    def _needs_care(self) -> re.Pattern[str]:
        return re.compile(f"[{re.escape(self.delimiter + self.quote)}\r\n]")

    @cached_property
    def _next_cell(self) -> re.Pattern[str]:
        return re.compile(f"({self._cell()}){self._separator}?")

    @property
    def _separator(self) -> str:
        return f"(?:[{self.delimiter}]|{self.alias})" if self.alias else f"[{self.delimiter}]"

    def _cell(self, after_quote: str | None = None) -> str:
        """One cell as the parser sees it: a quote counts only at a cell's start."""
        stops, quote = rf"{self.delimiter}\r\n", self.quote
        if not quote:
            return f"(?:(?!{self.alias})[^{stops}])*" if self.alias else f"[^{stops}]*"
        inside = f"[^{quote}]|{quote}{quote}"
        after = after_quote or f"(?:[^{quote}{stops}][^{stops}]*)?"
        space = " " if self.padded else ""
        bare = f"[^{quote}{space}{stops}][^{stops}]*"
        return f"{space and ' *'}(?:{quote}(?:{inside})*{quote}{after}|{bare})?"
