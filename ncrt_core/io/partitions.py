"""Hive partitions: folders named `key=value`, which hold a column of the Parquet files in them."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

import pyarrow as pa

from ncrt_core.io.cells import fold
from ncrt_core.io.names import unique_names
from ncrt_core.io.numerals import text_to_numbers
from ncrt_core.io.signatures import BINARY_FORMATS, table_suffix

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_PARTITION = re.compile(r"([^=]+)=(.*)", re.DOTALL)
# Spark reads each escaped byte as a letter of its own, so letters beyond ASCII stay as they are.
_ASCII = re.compile(r"[\x00-\x7f]+")


def key_of(folder: str) -> str | None:
    """The column that a folder of this name stands for."""
    match = _PARTITION.fullmatch(folder)
    return match and unique_names([unquote(match[1])])[0]


def partition_folders(path: str) -> dict[str, str]:
    """For a Parquet file's relative path, the folder that each of its keys has."""
    if not _is_parquet(path):
        return {}
    return {key: folder for folder in PurePosixPath(path).parts[:-1] if (key := key_of(folder))}


def partitioned_root(file: Path) -> Path:
    """The folder above a file's partition folders, or else its own."""
    above = (folder for folder in file.parents if not key_of(folder.name))
    return next(above) if _is_parquet(file.name) else file.parent


def key_values(paths: Sequence[str]) -> list[dict[str, pa.Scalar]]:
    """Each file's keys. A key has one type in all the files."""
    folders = list(map(partition_folders, paths))
    columns = {
        key: _typed([_text(own[key]) if key in own else None for own in folders])
        for key in dict.fromkeys(key for own in folders for key in own)
    }
    return [{key: columns[key][file] for key in own} for file, own in enumerate(folders)]


def not_stored(keys: Mapping[str, pa.Scalar], columns: Collection[str]) -> dict[str, pa.Scalar]:
    """Some writers put a key into the file as well."""
    stored = set(map(fold, columns))
    return {key: value for key, value in keys.items() if fold(key) not in stored}


def with_keys(rows: pa.Table, keys: Mapping[str, pa.Scalar]) -> pa.Table:
    for key, value in keys.items():
        rows = rows.append_column(key, pa.repeat(value, len(rows)))
    return rows


def with_value(folder: str, value: Any) -> str:
    """The folder for another value of the same key."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    spelled = _ASCII.sub(lambda found: quote(found[0], safe=""), text)
    return f"{folder.partition('=')[0]}={_NO_VALUE if value in (None, '') else spelled}"


def _is_parquet(path: str) -> bool:
    return BINARY_FORMATS.get(table_suffix(path)) == "parquet"


def _text(folder: str) -> str | None:
    text = unquote(folder.partition("=")[2])
    return None if text in ("", _NO_VALUE) else text


def _typed(texts: list[str | None]) -> pa.ChunkedArray:
    column = pa.chunked_array([texts], pa.large_string())
    if {text.lower() for text in texts if text} <= {"true", "false"}:
        return column.cast(pa.bool_())
    return text_to_numbers(column, ".")
