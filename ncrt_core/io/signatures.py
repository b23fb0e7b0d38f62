"""What a file's name and first bytes say that it is."""

import re
from pathlib import PurePosixPath

from ncrt_core.errors import InputError
from ncrt_core.io.limits import MAX_LINE_BYTES, line_too_long

ZIP, PARQUET = b"PK", b"PAR1"
ZIP_STARTS = (ZIP + b"\x03\x04", ZIP + b"\x05\x06")
COMPRESSIONS = {".gz": b"\x1f\x8b", ".bz2": b"BZh[1-9]1AY", ".xz": b"\xfd7zXZ\x00"}
HEAD_BYTES = MAX_LINE_BYTES + 1

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".data", ".binetflow", ".arff", ".log", ".labeled"),
    *(".jsonl", ".ndjson", ".json", ".parquet", ".pq", ".xlsx", ".zip"),
)
BINARY_FORMATS = {".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx"}
_PAPERWORK = re.compile(
    r"(read_?me|licen[cs]e|copying|notice|notes?|change_?log|citation|authors|requirements"
    r"|manifest|(md5|sha\d+|check)sums?)([._ -]|$)",
    re.IGNORECASE,
)
_OTHER_FILES = {
    rb"(\xd4\xc3|M<)\xb2\xa1|\xa1\xb2(\xc3\xd4|<M)|\n\r\r\n": (
        "a packet capture (pcap), not a table. "
        "Turn it into flows with CICFlowMeter, Zeek, Argus or NFStream first."
    ),
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as plain xlsx or CSV.",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]": (
        "an archive other than gzip, bzip2, xz or zip. Unpack it first."
    ),
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML, not a table. Download the raw file.",
    rb"version https://git-lfs": "a Git LFS pointer, not the table. Fetch it with git lfs pull.",
}


def compression_of(head: bytes) -> str:
    """The suffix of the compression that these first bytes begin, or nothing."""
    return next((suffix for suffix, start in COMPRESSIONS.items() if re.match(start, head)), "")


def compression_suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if suffix in COMPRESSIONS else ""


def without_compression(name: str) -> str:
    return name[: len(name) - len(compression_suffix(name))]


def table_suffix(name: str) -> str:
    """.csv for flows.CSV.gz."""
    return PurePosixPath(without_compression(name)).suffix.lower()


def is_table_name(name: str) -> bool:
    """Whether a file of this name, or relative path, is worth opening as a table."""
    path = PurePosixPath(without_compression(name))
    hidden = any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)
    hidden = hidden or "_temporary" in path.parts[:-1]  # what Spark has not finished writing
    suffix = table_suffix(name)
    is_prose = suffix in (".txt", ".json", ".log") and _PAPERWORK.match(path.name)
    bare_archive = bool(compression_suffix(name)) and suffix not in (".tar", ".pcap")
    return (suffix in TABLE_SUFFIXES or bare_archive) and not (hidden or is_prose)


def check_head(name: str, head: bytes) -> None:
    """Refuses what the first `HEAD_BYTES` show to be no table, before the rest is read."""
    if not head:
        raise InputError(f"{name} is empty. Choose a file with a header and rows.")
    if compression_of(head) or head.startswith((*ZIP_STARTS, PARQUET)):
        return
    for start, kind in _OTHER_FILES.items():
        if re.match(start, head, re.DOTALL):
            raise InputError(f"{name} is {kind}")
    if len(head) > MAX_LINE_BYTES and b"\n" not in head and b"\r" not in head:
        raise line_too_long(name, 1)
