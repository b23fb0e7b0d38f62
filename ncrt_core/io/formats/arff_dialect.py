"""The cells of an ARFF row. Weka parts them at commas, tabs or spaces, and takes either quote."""

import re
from dataclasses import dataclass
from functools import cached_property

from ncrt_core.io.formats.dialect import CellFinder, Dialect, Span

QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_WORD = re.compile(rf"""{QUOTED}|(?!['"])(?:[^\x00- ,%{{}}\\]|\\.)++""")  # a cell, to Weka
# Other programs leave spaces bare, or write nothing. A comment cannot start before the last cell.
_BARE = r"""(?!['"])(?:[ \t]*+(?:[^, \t\r\n\\]|\\.))*+"""
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)[ \t]*+({QUOTED}|{_BARE})[ \t]*+")
_WEIGHT = r"[ \t,]*+\{[ \t]*[-+\d.eE]+[ \t]*\}"
_TAIL = rf"(?:{_WEIGHT})?[ \t]*(?:%[^\r\n]*)?[\r\n]*$"
_LAST_BARE = rf"""(?!['"])(?:(?!{_TAIL})[ \t]*+(?:[^, \t\r\n\\]|\\.))*+"""
_NEEDS_QUOTES = re.compile(r"""[,'" \t\r\n%{}\\]""")


@dataclass(frozen=True)
class ArffDialect(Dialect):
    delimiter: str = ","
    quote: str = "'"
    backslash: bool = True
    padded: bool = True
    unset: str = "?"
    columns: int = 1
    separator: str = ", "  # as the file's rows have it

    @property
    def gap(self) -> str:
        return self.separator

    @property
    def plain_row(self) -> str:
        """A pattern for a row that the parser reads as it stands."""
        quote = self.quote
        cell = rf""" *(?:{quote}(?:[^{quote}\\]|\\.)*{quote}|[^\s,'"%{{}}\\]+)"""
        return rf"{cell}(?:,{cell})*[\r\n]*$"

    def cells_end(self, line: str) -> int | None:
        """Where a row's last cell ends; None unless it has a cell for each column."""
        found = self._reading(line)
        return found and found[0]

    def spans(self, line: str) -> list[Span]:
        end, cell = self._reading(line) or (len(line), _WORD)
        return [found.span(cell.groups) for found in cell.finditer(line, 0, end)]

    def cell_finder(self, column: int) -> CellFinder:
        return lambda line: self.spans(line)[column]

    def as_plain_row(self, line: str) -> str:
        """With commas, and with one kind of quote."""
        other = "'" if self.quote == '"' else '"'
        return ",".join(
            self.spell(self.unquoted(cell), quoted=True) if cell.startswith(other) else cell
            for cell in (line[start:end] for start, end in self.spans(line))
        )

    def unquoted(self, cell: str) -> str:
        cell = cell.strip()
        return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(QUOTED, cell) else cell

    def _spell_text(self, text: str, *, quoted: bool) -> str:
        if text and not quoted and not _NEEDS_QUOTES.search(text):
            return text
        text = re.sub(rf"[\\{self.quote}]", r"\\\g<0>", text).replace("\n", "\\n")
        return self.quote + text + self.quote

    def _reading(self, line: str) -> tuple[int, re.Pattern[str]] | None:
        for row, cell in self._readings:
            if match := row.match(line):
                return match.end(), cell
        return None

    @cached_property
    def _readings(self) -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
        """Patterns for all of a row's cells, and for each one of them.

        Weka's very own reading comes last, since it passes over empty cells and cuts 50% short.
        """
        word, more = f"(?:{_WORD.pattern})", f"{{{self.columns - 1}}}+"
        cell, last = (rf"[ \t]*+(?:{QUOTED}|{bare})" for bare in (_BARE, _LAST_BARE))
        return [
            (re.compile(rf"[ \t]*+{word}(?:[ \t]*+,?[ \t]*+{word}){more}(?!%)(?={_TAIL})"), _WORD),
            (re.compile(rf"(?:{cell}[ \t]*+,){more}{last}(?={_TAIL})"), _BETWEEN_COMMAS),
            (re.compile(rf"(?:[ \t,]*+{word}){{{self.columns}}}+(?=[ \t,]*+{_TAIL})"), _WORD),
        ]


def cells_in(text: str) -> list[str]:
    """Where their number is not known, as in an attribute's list of classes."""
    return (_BETWEEN_COMMAS if "," in re.sub(QUOTED, "", text) else _WORD).findall(text)
