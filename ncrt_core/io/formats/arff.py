"""Weka's ARFF."""

import re
from dataclasses import replace
from typing import IO

import numpy as np
import pyarrow as pa

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import is_number
from ncrt_core.io.document import Contents, NewCells, Patch
from ncrt_core.io.formats.delimited import Delimited
from ncrt_core.io.formats.dialect import Dialect
from ncrt_core.io.formats.lines import BLANK, Lines, line_ending
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import unique_names

_DIALECT = Dialect(",", "'", backslash=True, padded=True, unset="?", special=' \t%{}"\\')
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_ATTRIBUTE = re.compile(
    rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{((?:{_QUOTED}|[^}}])*+)\}})?", re.IGNORECASE
)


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
        lines, comments = _without_comments(lines, rows, len(self.attributes))
        has_double_quotes = lines.starting(r"""(?:[^']*,)? *\"""")[rows].any()
        dialect = replace(_DIALECT, quote='"') if has_double_quotes else _DIALECT
        unclosed = rows[~lines.starting(dialect.closed_line())[rows]]
        if len(unclosed):
            raise lines.error(
                unclosed[0], "a quote or a backslash is left open. Close or remove it."
            )
        names = unique_names(_bare(match[1]) for _, match in self.attributes)
        self.body = Delimited(lines, dialect, names, rows, comments=comments)

    def read(self) -> Contents:
        return Contents(self.body.parse(), "arff")

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        lines, dialect = self.body.lines, self.body.dialect
        headers = dict(self._declaring(name, cells) for name, cells in patch.cells.items())
        added = [
            f"@attribute {dialect.spell(name)} {'numeric' if is_number(column.type) else 'string'}"
            for name, column in patch.added.items()
        ]
        data = lines[self.data_line]
        headers[self.data_line] = line_ending(data).join([*added, data])
        self.body.write(patch, out, headers)

    def _declaring(self, name: str, cells: NewCells) -> tuple[int, str]:
        """A nominal attribute's line, with any new class in its list: Weka refuses others."""
        line, match = self.attributes[self.body.names.index(name)]
        text, dialect = match.string, self.body.dialect
        if match[2] is None:
            return line, text
        known = {_bare(value) for value in dialect.split(match[2])}
        written = dict.fromkeys(
            v for v in cells.values if v is not None and v not in cells.examples
        )
        new = "".join(f",{dialect.spell(v)}" for v in written if str(v).strip() not in known)
        return line, text[: match.end(2)] + new + text[match.end(2) :]


def _without_comments(lines: Lines, rows: IntVector, columns: int) -> tuple[Lines, pa.Array | None]:
    """The rows' cells, and apart from them each row's comment with the spaces before it.

    A comment cannot start before the last cell, so a bare % in any other is that cell's own.
    """
    cell = rf" *+{_QUOTED}?+(?:[^,\\]|\\.)*+"
    last = rf"(?:[ \t]*+{_QUOTED})?+(?:[ \t]*+(?:[^%,\\\s]|\\.))*+"
    pattern = re.compile(rf"(?:{cell},){{{columns - 1}}}+{last}([ \t]*%[^\r\n]*)")
    bare, comments = {}, np.full(len(rows), "", dtype=object)
    for row in np.flatnonzero(lines.starting("[^%]*%")[rows]).tolist():
        text = lines[rows[row]]
        if match := pattern.match(text):
            bare[rows[row]], comments[row] = text[: match.start(1)] + line_ending(text), match[1]
    return (lines.replacing(bare), pa.array(comments, pa.large_string())) if bare else (lines, None)


def _bare(name: str) -> str:
    return replace(_DIALECT, quote='"' if name.startswith('"') else "'").unquoted(name)
