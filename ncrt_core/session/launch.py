"""What `ncrt app` tells the dashboard, and the files that the dashboard may then offer."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import msgspec

from ncrt_core.identifiers import to_json
from ncrt_core.io.partitions import partitioned_root
from ncrt_core.io.sources import tables_by_folder, without_empty
from ncrt_core.os_names import path_from_text, readable

VARIABLE = "NCRT_LAUNCH"
LOOPBACK = ("localhost", "127.0.0.1")
MAX_FOLDERS, MAX_FILES = 5_000, 2_000
NOT_DATA = {"node_modules", "site-packages", "__pycache__"}


@dataclass(frozen=True)
class Launch:
    """Paths are as `path_as_text` writes them."""

    workspace: str | None = None
    named: tuple[str, ...] = ()  # the paths on the command line
    dataset: str | None = None  # what they opened as
    not_one_table: bool = False  # the analyst is to pick among their files

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(map(path_from_text, self.named))

    def as_environment(self) -> dict[str, str]:
        return {VARIABLE: to_json(self)}


def read_launch() -> Launch:
    return msgspec.json.decode(os.environ.get(VARIABLE, "{}"), type=Launch)


def is_loopback(address: str | None) -> bool:
    return address in LOOPBACK


def offered_files(start: Path, named: tuple[Path, ...]) -> dict[str, list[Path]]:
    """For the picker: each file, and each folder of several, with the files that it stands for.

    Partitions belong to the folder above them.
    """
    offers: dict[str, list[Path]] = {}
    for root in (*named, start.resolve()):
        base = start.resolve() if root.is_relative_to(start.resolve()) else root.parent
        files = [root] if root.is_file() else list(islice(_tables_under(root), MAX_FILES))
        folders: dict[Path, list[Path]] = {}
        for file in files:
            top = partitioned_root(file)
            folders.setdefault(top if top.is_relative_to(base) else base, []).append(file)
        for folder, inside in folders.items():
            if len(whole := without_empty(inside)) > 1:
                offers[f"{folder.relative_to(base).as_posix()}/ ({len(whole)} files)"] = whole
            offers |= {file.relative_to(base).as_posix(): [file] for file in inside}
    return {readable(name): files for name, files in offers.items()}


def _tables_under(root: Path) -> Iterator[Path]:
    for _, files in islice(tables_by_folder(root, NOT_DATA), MAX_FOLDERS):
        # A link may lead outside.
        yield from (file for file in files if file.resolve().is_relative_to(root))
