"""How Zeek spells a cell: never in quotes, and with `\\xNN` for a byte that needs care."""

import re
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.io.formats.dialect import Dialect

_ESCAPE = re.compile(rb"\\(?:x([0-9a-fA-F]{2})|\\)")


@dataclass(frozen=True)
class ZeekDialect(Dialect):
    quote: str = ""
    unset: str = "-"
    empty: str = "(empty)"  # how empty text, or a set with no members, is written

    def decoded(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        texts = pc.if_else(pc.equal(texts, self.empty), "", texts)
        escaped = texts.filter(pc.match_substring(texts, "\\")).unique()
        if not len(escaped):
            return texts
        meant = pa.array(map(unescaped, escaped.to_pylist()), texts.type)
        return pc.coalesce(meant.take(pc.index_in(texts, escaped)), texts)

    def _spell_text(self, text: str, *, quoted: bool) -> str:
        if text and (text in (self.unset, self.empty) or text.startswith("#")):
            return _in_hex(text[0]) + self._escaped(text[1:])
        return self._escaped(text) or self.empty

    def _escaped(self, text: str) -> str:
        return self._needs_care.sub(lambda found: _in_hex(found[0]), text)

    @cached_property
    def _needs_care(self) -> re.Pattern[str]:
        """Zeek writes a backslash twice, but reads one back only from its hexadecimal form."""
        gaps = "|^ | (?= |$)" if self.alias else ""
        return re.compile(rf"[{self.delimiter}\\\x00-\x1f\x7f]{gaps}")


def unescaped(text: str) -> str:
    """A zero byte, or one that is no part of UTF-8 text, stays as Zeek wrote it."""
    raw = _ESCAPE.sub(
        lambda found: bytes([int(found[1], 16)]) if found[1] else b"\\", text.encode()
    )
    return raw.decode(errors="backslashreplace").replace("\0", r"\x00")


def _in_hex(character: str) -> str:
    return "".join(rf"\x{byte:02x}" for byte in character.encode())
