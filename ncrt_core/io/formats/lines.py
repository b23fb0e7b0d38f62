"""A text file as an array of lines that shares the file's memory."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.document import Patch
from ncrt_core.io.limits import MAX_LINE_BYTES, MIB, line_too_long

BLANK = r"[\s\x00\x1a\x{a0}\x{feff}]"
_ENCODINGS = ["utf_16", "cp1252"]  # strictest first
_BATCH_LINES = 2**15
_NOTHING = pa.scalar("", pa.large_string())


@dataclass(frozen=True, eq=False)
class Lines:
    name: str
    text: bytes  # in UTF-8, whatever the file's encoding; a byte-order mark is kept
    encoding: str  # the file's own
    offsets: IntVector  # where each line starts, and last where the text ends
    has_inner_breaks: bool = False

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, line: int) -> str:
        """One line, with its line ending."""
        return self.text[self.offsets[line] : self.offsets[line + 1]].decode()

    @cached_property
    def array(self) -> pa.LargeStringArray:
        buffers = pa.py_buffer(self.offsets), pa.py_buffer(self.text)
        return pa.LargeStringArray.from_buffers(len(self), *buffers)

    def starting(self, pattern: str, lines: int | None = None) -> BoolVector:
        """For every line, or for the first few."""
        matches = pc.match_substring_regex(self.array[:lines], f"^(?:{pattern})")
        return np.array(matches, dtype=bool)

    def holding(self, pattern: str) -> BoolVector:
        return np.array(pc.match_substring_regex(self.array, pattern), dtype=bool)

    def numbers(self, lines: IntVector) -> IntVector:
        """The lines' numbers in an editor, where line breaks inside cells count too."""
        starts = _line_offsets(self.name, self.text) if self.has_inner_breaks else self.offsets
        return np.searchsorted(starts, self.offsets[lines]) + 1

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {self.numbers(np.array([line]))[0]}: {cause}")

    def take(self, lines: IntVector) -> pa.LargeStringArray:
        if len(lines) and lines[-1] - lines[0] == len(lines) - 1:
            return self.array[lines[0] : lines[-1] + 1]  # no copy
        return self.array.take(lines)

    def replacing(self, replaced: Mapping[int, str]) -> "Lines":
        if not replaced:
            return self
        lines = _replaced(self.array, 0, replaced)
        start = self.offsets[:1]
        offsets = np.concatenate([start, start + np.cumsum(pc.binary_length(lines))])
        return replace(self, text=self.text[: start[0]] + text_of(lines), offsets=offsets)

    def joined(self, quote: str, closed: str, record: str) -> "Lines":
        """Each line that does not match `closed` runs on to the end of its `record`."""
        pattern, keep, end = re.compile(record.encode()), np.ones(len(self) + 1, dtype=bool), 0
        quoted = int(np.searchsorted(self.offsets, self.text.rfind(quote.encode()), side="right"))
        for line in np.flatnonzero(~self.starting(closed, quoted)).tolist():
            start = int(self.offsets[line])
            if start < end:
                continue
            match = pattern.match(self.text, start, start + MAX_LINE_BYTES)
            if not match:
                raise self.error(line, "a quote is opened and never closed. Close or remove it.")
            end = match.end()
            keep[line + 1 : np.searchsorted(self.offsets, end)] = False
        return replace(self, offsets=self.offsets[keep], has_inner_breaks=not keep.all())

    def write(
        self,
        out: IO[bytes],
        patch: Patch,
        rows: IntVector,
        replaced: Mapping[int, str],
        suffixes: pa.Array | None = None,
        preface: str = "",
    ) -> None:
        """Copies the lines, but for those `replaced`; each of `rows` ends with its suffix."""
        keep = np.ones(len(self), dtype=bool)
        keep[: rows[0]], keep[rows[-1] + 1 :], keep[rows] = patch.opens, patch.closes, patch.keep
        row_of_line = np.full(len(self), -1)
        row_of_line[rows] = np.arange(len(rows))
        encoding = self.encoding if patch.is_whole_file else "utf_8"
        if patch.opens:
            out.write((self.text[: self.offsets[0]].decode() + preface).encode(encoding))
        for start in range(0, len(self), _BATCH_LINES):
            span = slice(start, start + _BATCH_LINES)
            batch = _replaced(self.array[span], start, replaced)
            if suffixes is not None:
                picked = pa.array(row_of_line[span], mask=row_of_line[span] < 0)
                batch = _extended(batch, suffixes.take(picked).fill_null(""))
            self._write_batch(
                out, batch if keep[span].all() else batch.filter(keep[span]), encoding
            )
        if not patch.closes and keep[-1] and not line_ending(self[len(self) - 1]):
            out.write((line_ending(self[0]) or "\n").encode())

    def _write_batch(self, out: IO[bytes], batch: pa.Array, encoding: str) -> None:
        text = memoryview(text_of(batch))
        try:
            out.write(text if encoding == "utf_8" else str(text, "utf_8").encode(encoding))
        except UnicodeEncodeError as error:
            raise InputError(
                f'{self.name} is in Windows-1252, which has no "{error.object[error.start]}". '
                "Use a label without it, or export as Parquet or xlsx."
            ) from error


def read_lines(name: str, content: bytes) -> Lines:
    encoding = "utf_8" if _is_utf8(content) else _other_encoding(name, content)
    text = content if encoding == "utf_8" else content.decode(encoding).encode()
    if text.count(0, 0, 4096) > 16:
        raise not_text(name)
    return Lines(name, text, encoding, _line_offsets(name, text))


def _is_utf8(content: bytes) -> bool:
    """Checked in place: decoded, a file can take four times its size."""
    ends = pa.py_buffer(np.array([0, len(content)], dtype=np.int64))
    try:
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(content)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _other_encoding(name: str, content: bytes) -> str:
    # Tables are not prose, so the library's limit on "mess" is lifted.
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=9)
    if not matches:
        raise not_text(name)
    found = min((match.encoding for match in matches), key=_ENCODINGS.index)
    # Writing back needs the byte order, which the library's name for UTF-16 leaves out.
    byte_order = "utf_16_be" if content.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    return byte_order if found == "utf_16" else found


def not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not a table in UTF-8, UTF-16 or Windows-1252 text. Save it as CSV in UTF-8."
    )


def line_ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def extended(line: str, suffix: str) -> str:
    return line.rstrip("\r\n") + suffix + line_ending(line)


def text_of(lines: pa.LargeStringArray) -> pa.Buffer:
    """The lines end to end, without a copy."""
    if not len(lines):
        return pa.py_buffer(b"")
    _, offsets, text = lines.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[lines.offset, lines.offset + len(lines)]]
    return text[start:end]


def join_texts(*columns: pa.Array | str) -> pa.Array:
    parts = [pa.scalar(c, pa.large_string()) if isinstance(c, str) else c for c in columns]
    return pc.binary_join_element_wise(*parts, _NOTHING)


def _replaced(lines: pa.Array, first: int, replaced: Mapping[int, str]) -> pa.Array:
    """`lines` are numbered from `first`."""
    numbers = [number for number in range(first, first + len(lines)) if number in replaced]
    if not numbers:
        return lines
    mask = np.zeros(len(lines), dtype=bool)
    mask[np.array(numbers) - first] = True
    return pc.replace_with_mask(lines, mask, pa.array([replaced[n] for n in numbers], lines.type))


def _extended(lines: pa.Array, suffixes: pa.Array) -> pa.Array:
    endings = np.zeros(len(lines), dtype=np.int8)
    for code, ending in enumerate(("\r", "\n", "\r\n"), start=1):
        endings[np.asarray(pc.ends_with(lines, ending))] = code
    spelled = pa.array(["", "\r", "\n", "\r\n"], lines.type).take(endings)
    return join_texts(pc.ascii_rtrim(lines, "\r\n"), suffixes, spelled)


def _line_offsets(name: str, text: bytes) -> IntVector:
    codes = np.frombuffer(text, np.uint8)
    has_returns = b"\r" in text
    pieces = [np.array([len(codecs.BOM_UTF8) if text.startswith(codecs.BOM_UTF8) else 0])]
    for start in range(0, len(codes), MIB):
        block = codes[start : start + MIB]
        ends = np.flatnonzero(block == ord("\n")) + start + 1
        if has_returns:
            after = np.flatnonzero(block == ord("\r")) + start + 1
            lone = after[codes.take(after, mode="clip") != ord("\n")]
            ends = np.sort(np.concatenate([ends, lone]))
        pieces.append(ends)
    if not text.endswith((b"\n", b"\r")):
        pieces.append(np.array([len(text)]))
    offsets = np.concatenate(pieces, dtype=np.int64)
    too_long = np.diff(offsets) > MAX_LINE_BYTES
    if too_long.any():
        raise line_too_long(name, int(too_long.argmax()) + 1)
    return offsets
