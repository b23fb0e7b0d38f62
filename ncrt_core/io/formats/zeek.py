"""Zeek's tab-separated logs, read by their own header."""

import re
from dataclasses import replace
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.io.cells import is_number
from ncrt_core.io.document import Contents, NewCells, Patch
from ncrt_core.io.formats.delimited import Delimited
from ncrt_core.io.formats.lines import BLANK, Lines, extended
from ncrt_core.io.formats.zeek_dialect import ZeekDialect, unescaped
from ncrt_core.io.limits import check_columns
from ncrt_core.io.names import unique_names

_LABEL_GAP = "   "  # IoT-23 puts this, not a tab, before the fields that its labellers added
_DIRECTIVE = re.compile(r"#(\w+)[^\w\r\n]([^\r\n]*)")


class ZeekLog:
    START = r"#(separator|fields)\s"

    def __init__(self, lines: Lines) -> None:
        self.directives: dict[str, dict[int, str]] = {}
        is_comment = lines.starting("#")
        for line in np.flatnonzero(is_comment).tolist():
            if match := _DIRECTIVE.match(lines[line]):
                self.directives.setdefault(match[1], {})[line] = match[2]
        fields = self._first("fields", "")
        if not fields:
            raise lines.error(0, "the Zeek log has no #fields line. Copy it with its header.")
        for line, other in self.directives["fields"].items():
            if other != fields:
                raise lines.error(line, "the fields change. Save each log as a file of its own.")
        separator = re.fullmatch(r"\\x(09|2c|3b|7c)|([,;|])", self._first("separator", r"\x09"))
        if not separator:
            raise lines.error(0, "the separator is unusual. Have Zeek write tabs or JSON.")
        dialect = ZeekDialect(
            separator[2] or chr(int(separator[1], 16)),
            alias=_LABEL_GAP if _LABEL_GAP in fields else "",
            unset=unescaped(self._first("unset_field", ZeekDialect.unset)),
            empty=unescaped(self._first("empty_field", ZeekDialect.empty)),
        )
        check_columns(lines.name, fields.count(dialect.delimiter) + 1)
        names = unique_names(dialect.split(fields))
        kinds = zip(names, dialect.split(self._first("types", "")), strict=False)
        lists = frozenset(name for name, kind in kinds if "[" in kind)
        rows = np.flatnonzero(~is_comment & ~lines.starting(f"{BLANK}*$"))
        self.body = Delimited(lines, dialect, names, rows, text_columns=lists)

    def read(self) -> Contents:
        return Contents(self.body.parse(), "zeek", repr((self.body.dialect, self.body.names)))

    def rewrite(self, patch: Patch, out: IO[bytes]) -> None:
        dialect = self.body.dialect
        added = {"fields": list(patch.added), "types": [_type(c) for c in patch.added.values()]}
        headers = {
            line: extended(
                self.body.lines[line], "".join(dialect.delimiter + dialect.spell(c) for c in cells)
            )
            for directive, cells in added.items()
            for line in self.directives.get(directive, ())
        }
        cells = {name: self._as_spelled_here(name, new) for name, new in patch.cells.items()}
        self.body.write(replace(patch, cells=cells), out, headers)

    def _as_spelled_here(self, name: str, cells: NewCells) -> NewCells:
        """Zeek's versions escape differently, and a class must keep one spelling in a log."""
        if self.body.lines.starting(r"[^#].*\\|\\").any():
            texts = self.body.texts([name])[name]
            wanted, examples = set(cells.values), dict(cells.examples)
            for text in texts.filter(pc.match_substring(texts, "\\")).unique().to_pylist():
                for value in wanted.intersection((text, unescaped(text))):
                    examples.setdefault(value, pc.index(texts, text).as_py())
            return replace(cells, examples=examples)
        return cells

    def _first(self, directive: str, default: str) -> str:
        return next(iter(self.directives.get(directive, {}).values()), default)


def _type(column: pa.Array) -> str:
    return "double" if is_number(column.type) else "string"
