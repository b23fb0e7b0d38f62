"""Finding the files of a dataset, and knowing them again by their bytes."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from ncrt_core.errors import InputError
from ncrt_core.io.limits import check_unpacked
from ncrt_core.io.partitions import partition_folders, partitioned_root
from ncrt_core.io.signatures import HEAD_BYTES, check_head, is_table_name
from ncrt_core.io.table import Source
from ncrt_core.os_names import readable

WORKSPACE_DATABASE, WORKSPACE_FOLDERS = "workspace.sqlite", ("sources", "columns", "scans", "rules")


def find_files(paths: Sequence[Path | str]) -> dict[Path, str]:
    """The named files in the order given; a folder gives its table files, sorted."""
    found: dict[Path, str] = {}
    for path in paths:
        found |= _files_at(Path(path).expanduser())
    if not found:
        raise InputError("No file was given. Name a table of flows, or a folder of them.")
    if len(paths) > 1:
        found = _with_partition_folders(found)
    return {path: readable(name) for path, name in _with_unique_names(found).items()}


def find_sources(paths: Sequence[Path | str]) -> tuple[Source, ...]:
    sources: dict[str, Source] = {}
    files = [Source(name, path, _checksum(name, path)) for path, name in find_files(paths).items()]
    uses = Counter(file.checksum for file in files)
    for file in files:
        name, checksum = file.name, file.checksum
        if uses[checksum] > 1:
            checksum = _with_keys(checksum, name)
        if checksum in sources:
            raise InputError(
                f"{sources[checksum].name} and {name} are the same file, byte for byte. "
                "Leave one of them out."
            )
        sources[checksum] = Source(name, file.path, checksum)
    return tuple(sources.values())


def source_bytes(source: Source) -> bytes:
    """The very bytes that were opened, so that row positions still mean the same rows."""
    with _opened(source.name, source.path) as file:
        content = file.read()
    checksum = hashlib.sha256(content).hexdigest()
    if source.checksum not in (checksum, _with_keys(checksum, source.name)):
        raise InputError(
            f"{source.name} has changed since it was opened, so decisions may not fit its rows. "
            "Restore it, or open it again as a new dataset."
        )
    return content


def tables_by_folder(root: Path, skip: Collection[str] = ()) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder under `root` with its table files. A workspace's own files are none."""
    for folder, inner, names in os.walk(root):
        own = WORKSPACE_FOLDERS if WORKSPACE_DATABASE in names else ()
        inner[:] = sorted(n for n in inner if not (n.startswith(".") or n in skip or n in own))
        files = (Path(folder, name) for name in sorted(names))
        tables = (file for file in files if is_table_name(file.relative_to(root).as_posix()))
        yield Path(folder), [file for file in tables if file.is_file()]


def without_empty(files: list[Path]) -> list[Path]:
    """Of a folder's files, an empty one holds no rows to miss. If all are, reading says so."""
    return [file for file in files if file.stat().st_size] or files


def _files_at(path: Path) -> dict[Path, str]:
    whole = Path(os.path.normpath(path.absolute())) if ".." in path.parts else path.absolute()
    if whole.is_file():
        return {whole: whole.name}
    if not whole.is_dir():
        cause = "is not a regular file" if whole.exists() else "does not exist"
        raise InputError(f"{path} {cause}. Give the path of a table, or of a folder of them.")
    files = sorted(file for _, inside in tables_by_folder(whole) for file in inside)
    tables = {file: file.relative_to(whole).as_posix() for file in without_empty(files)}
    if not tables:
        raise InputError(
            f"{path} holds no table files (CSV, TSV, Parquet, JSON Lines, xlsx, ARFF, Zeek logs). "
            "Choose another folder, or name the file itself."
        )
    return tables


def _with_partition_folders(names: dict[Path, str]) -> dict[Path, str]:
    """Files that were named one by one, from several folders, are partitions of one table."""
    if len({path.parent for path in names}) == 1:
        return names
    return {
        path: max(name, path.relative_to(partitioned_root(path)).as_posix(), key=len)
        for path, name in names.items()
    }


def _with_keys(checksum: str, name: str) -> str:
    """The same bytes under other keys are other rows, which need decisions of their own."""
    folders = partition_folders(name).values()
    keyed = "/".join([*folders, checksum])
    return hashlib.sha256(keyed.encode()).hexdigest() if folders else checksum


def _with_unique_names(names: dict[Path, str]) -> dict[Path, str]:
    """Files of one name are told apart by as many parent folders as it takes."""
    for _ in range(max(len(path.parts) for path in names)):
        uses = Counter(names.values())
        names = {
            path: name if uses[name] == 1 else "/".join(path.parts[1:][-name.count("/") - 2 :])
            for path, name in names.items()
        }
    return names


def _checksum(name: str, path: Path) -> str:
    with _opened(name, path) as file:
        check_head(name, file.read(HEAD_BYTES))
        size = file.seek(0, os.SEEK_END)
        check_unpacked(name, size, size)
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _opened(name: str, path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(
            f"{name} cannot be read: {error.strerror}. Check the file and its permissions."
        ) from error
