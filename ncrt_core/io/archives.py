"""Taking tables out of compressed files and zips, and compressing them again."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import IO, Any

from ncrt_core.errors import InputError
from ncrt_core.io import signatures
from ncrt_core.io.limits import ALWAYS_UNPACKED_BYTES, check_unpacked, unpacked_limit

_READERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (EOFError, OSError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class Member:
    """One table's own bytes."""

    name: str  # as messages show it
    entry: str | None  # its path inside a zip
    content: bytes


class _GzipStream(gzip.GzipFile):
    """Says at once that it cannot seek, or a workbook's zip would try to go back in it."""

    def seek(self, offset: int, whence: int = 0) -> int:
        raise io.UnsupportedOperation("seek")


def tables_in(name: str, content: bytes) -> Iterator[Member]:
    content = _decompressed(name, content, len(content))
    if not content.startswith(signatures.ZIP_STARTS):
        yield Member(name, None, content)
        return
    archive = open_zip(name, content)
    if "xl/workbook.xml" in archive.namelist():
        yield Member(name, None, content)
        return
    entries = [entry for entry in archive.infolist() if signatures.is_table_name(entry.filename)]
    if not entries:
        raise InputError(f"{name} holds no table files. Unpack it and open the table itself.")
    packed_share = len(content) / max(1, sum(entry.compress_size for entry in entries))
    unpacked = 0
    for entry in entries:
        shown = f"{name}/{entry.filename}"
        packed = int(entry.compress_size * packed_share)
        table = _decompressed(shown, read_entry(name, archive, entry), packed)
        unpacked += len(table)
        check_unpacked(name, unpacked, len(content))
        yield Member(shown, entry.filename, table)


def other_entries(name: str, content: bytes) -> Iterator[tuple[zipfile.ZipInfo, bytes]]:
    """What a zip holds besides its tables."""
    archive = open_zip(name, _decompressed(name, content, len(content)))
    for entry in archive.infolist():
        if not signatures.is_table_name(entry.filename):
            yield entry, read_entry(name, archive, entry)


def open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    with _unpacking(name):
        archive = zipfile.ZipFile(io.BytesIO(content))
    check_unpacked(name, sum(entry.file_size for entry in archive.infolist()), len(content))
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise InputError(f"{name} is protected by a password. Unpack it first.")
    return archive


def read_entry(name: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with _unpacking(name), archive.open(entry) as stream:
        # Asking for the declared size bounds memory even where the declaration is false.
        return stream.read(entry.file_size + 1)


def compressing(out: IO[bytes], name: str) -> Any:
    """A context manager for a stream into `out`, compressed as `name` says."""
    suffix = signatures.compression_suffix(name)
    if suffix == ".gz":  # no name and no time, so that equal tables give equal files
        return _GzipStream("", "wb", compresslevel=4, fileobj=out, mtime=0)
    return _READERS[suffix](out, "wb") if suffix else nullcontext(out)


def _decompressed(name: str, content: bytes, packed_bytes: int) -> bytes:
    suffix = signatures.compression_of(content)
    if not suffix:
        signatures.check_head(name, content[: signatures.HEAD_BYTES])
        return content
    with _unpacking(name), _READERS[suffix](io.BytesIO(content)) as stream:
        start: bytes = stream.read(ALWAYS_UNPACKED_BYTES)
        signatures.check_head(name, start[: signatures.HEAD_BYTES])
        if len(start) < ALWAYS_UNPACKED_BYTES:
            return start
        size = stream.seek(unpacked_limit(packed_bytes) + 1)  # measures without keeping
        check_unpacked(name, size, packed_bytes)
        stream.seek(0)
        return stream.read(size)


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except NotImplementedError as error:
        raise InputError(f"{name} uses a rare zip method. Unpack it first.") from error
    except _DAMAGE as error:
        raise InputError(
            f"{name} is a cut-off or damaged archive. Download or copy it again."
        ) from error
