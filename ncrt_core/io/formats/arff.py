"""Weka's ARFF."""

import re
from dataclasses import replace
from typing import IO

import numpy as np
import pyarrow as pa

from ncrt_core.errors import InputError
from ncrt_core.io.cells import is_number
from ncrt_core.io.document import Contents, NewCells, Patch
from ncrt_core.io.formats.arff_dialect import QUOTED, ArffDialect, cells_in
from ncrt_core.io.formats.delimited import Delimited, wrong_width
from ncrt_core.io.formats.lines import BLANK, Lines, line_ending
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import unique_names

_ATTRIBUTE = re.compile(
    rf"\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(?:\{{((?:{QUOTED}|[^}}])*+)\}})?", re.IGNORECASE
)
_SAMPLE_ROWS = 50


class ArffFile:
    START = r"(?i:@relation)\s"

    def __init__(self, lines: Lines) -> None:
        is_data = lines.starting(r"\s*(?i:@data)\s*(%|$)")
        if not is_data.any():
            raise lines.error(len(lines) - 1, "the ARFF file ends with no @data line.")
        self.data_line = int(is_data.argmax())
        declared = np.flatnonzero(lines.starting(r"\s*(?i:@attribute)\s")[: self.data_line])
        check_columns(lines.name, len(declared))
        self.attributes = [
            (line, match) for line in declared.tolist() if (match := _ATTRIBUTE.match(lines[line]))
        ]
        if not self.attributes:
            raise lines.error(self.data_line, "no @attribute lines come before @data. Add them.")
        rows = np.flatnonzero(~lines.starting(f"{BLANK}*(%|$)"))
        rows = rows[rows > self.data_line]
        if len(rows) and lines[rows[0]].lstrip().startswith("{"):
            raise lines.error(
                rows[0], "the rows are sparse. Convert with Weka's SparseToNonSparse."
            )
        has_double_quotes = lines.starting(r"""(?:[^']*,)? *\"""")[rows].any()
        self.dialect = dialect = ArffDialect(
            quote='"' if has_double_quotes else "'", columns=len(self.attributes)
        )
        self.names = unique_names(dialect.unquoted(match[1]) for _, match in self.attributes)
        self.lines, self.rows = lines, rows
        self.odd_rows = np.flatnonzero(~lines.starting(dialect.plain_row)[rows]).tolist()

    def read(self) -> Contents:
        plain = {}
        for line in self.rows[self.odd_rows].tolist():
            text = self.lines[line]
            if self.dialect.cells_end(text) is None:
                raise self._bad_row(line)
            plain[line] = self.dialect.as_plain_row(text) + line_ending(text)
        lines = self.lines.replacing(plain)
        return Contents(Delimited(lines, self.dialect, self.names, self.rows).parse(), "arff")

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        lines, tails = self._without_tails()
        dialect = self._as_rows_are_written(next(iter(patch.cells), self.names[-1]))
        headers = dict(self._declaring(name, cells, dialect) for name, cells in patch.cells.items())
        added = [
            f"@attribute {dialect.spell(name)} {'numeric' if is_number(column.type) else 'string'}"
            for name, column in patch.added.items()
        ]
        data = lines[self.data_line]
        headers[self.data_line] = line_ending(data).join([*added, data])
        Delimited(lines, dialect, self.names, self.rows, tails=tails).write(patch, out, headers)

    def _bad_row(self, line: int) -> InputError:
        text = self.lines[line]
        if not re.match(rf"""(?:{QUOTED}|[^'"\\%]|\\.)*+(%|$)""", text):
            return self.lines.error(
                line, "a quote or a backslash is left open. Close or remove it."
            )
        cells = cells_in(re.sub(r",?\s*\{.*", "", text))
        return wrong_width(self.lines, line, len(self.names), len(cells))

    def _without_tails(self) -> tuple[Lines, pa.Array | None]:
        """The rows' cells, and apart from them what follows: a weight, a comment or both."""
        bare, tails = {}, np.full(len(self.rows), "", dtype=object)
        for row in self.odd_rows:
            text = self.lines[self.rows[row]]
            end = self.dialect.cells_end(text)
            if tail := text[end:].rstrip("\r\n"):
                bare[self.rows[row]], tails[row] = text[:end] + line_ending(text), tail
        return self.lines.replacing(bare), pa.array(tails, pa.large_string()) if bare else None

    def _as_rows_are_written(self, label: str) -> ArffDialect:
        """With the label column's own quote, and with tabs or spaces where rows have no commas."""
        dialect, sample = self.dialect, [self.lines[line] for line in self.rows[:_SAMPLE_ROWS]]
        find = dialect.cell_finder(self.names.index(label))
        starts = (text[slice(*find(text))][:1] for text in sample)
        dialect = replace(
            dialect, quote=next((s for s in starts if s in ("'", '"')), dialect.quote)
        )
        spans = dialect.spans(sample[0])
        between = sample[0][spans[-2][1] : spans[-1][0]] if len(spans) > 1 else ""
        return replace(dialect, separator=between) if between.isspace() else dialect

    def _declaring(self, name: str, cells: NewCells, dialect: ArffDialect) -> tuple[int, str]:
        """A nominal attribute's line, with any new class in its list: Weka refuses others."""
        line, match = self.attributes[self.names.index(name)]
        text = match.string
        if match[2] is None:
            return line, text
        known = {dialect.unquoted(value).strip() for value in cells_in(match[2])}
        written = dict.fromkeys(
            v for v in cells.values if v is not None and v not in cells.examples
        )
        new = "".join(f",{dialect.spell(v)}" for v in written if str(v).strip() not in known)
        return line, text[: match.end(2)] + new + text[match.end(2) :]
