"""Datasets: source files, a label column and any injected noise."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from ncrt_core.pipeline.noise import Noise
from ncrt_core.tables import Source, atomic_write
from ncrt_core.tables.cells import fold
from ncrt_core.tables.sources import source_bytes
from ncrt_core.workspace.store import Workspace, now, to_json


@dataclass(frozen=True)
class StoredFile:
    name: str
    checksum: str
    origin: str | None  # where it was opened from, which no export may overwrite


@dataclass(frozen=True)
class Dataset:
    files: tuple[StoredFile, ...]
    label: str
    noise: Noise | None = None
    synthetic: bool = False

    @cached_property
    def id(self) -> str:
        return fingerprint([file.checksum for file in self.files], self.label, self.noise)

    @property
    def files_id(self) -> str:
        return files_fingerprint(self.files)

    @property
    def unspoiled(self) -> "Dataset":
        return replace(self, noise=None)

    @cached_property
    def scopes(self) -> tuple[str, ...]:
        """What each file's decisions are filed under, so that adding a file strands none.

        Noise is drawn over all the files at once, so it ties them together.
        """
        noise = self.id if self.noise else None
        return tuple(fingerprint(file.checksum, fold(self.label), noise) for file in self.files)

    @property
    def title(self) -> str:
        more = len(self.files) - 1
        return self.files[0].name + (f" and {more} more" if more else "")

    @property
    def origins(self) -> list[Path]:
        return [Path(file.origin) for file in self.files if file.origin]

    def sources(self, workspace: Workspace) -> tuple[Source, ...]:
        return tuple(
            Source(file.name, workspace.source_path(file.checksum), file.checksum)
            for file in self.files
        )


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(to_json(parts).encode()).hexdigest()[:24]


def files_fingerprint(files: Sequence[StoredFile | Source]) -> str:
    return fingerprint([file.checksum for file in files])


def keep_bytes(workspace: Workspace, source: Source) -> StoredFile:
    """Copy a source into the workspace, unless it is there already."""
    kept = workspace.source_path(source.checksum)
    if not kept.exists():
        with atomic_write(kept) as copy:
            copy.write_bytes(source_bytes(source))
    origin = None if source.path == kept else str(source.path.resolve())
    return StoredFile(source.name, source.checksum, origin)


def save_dataset(workspace: Workspace, dataset: Dataset) -> Dataset:
    """Record it as the one opened last."""
    known = {
        file.checksum: file.origin
        for other in reversed(list_datasets(workspace))
        for file in other.files
        if file.origin
    }
    files = tuple(replace(f, origin=f.origin or known.get(f.checksum)) for f in dataset.files)
    dataset = replace(dataset, files=files)
    workspace.execute(
        "INSERT OR REPLACE INTO datasets VALUES (?, ?, ?)", dataset.id, to_json(dataset), now()
    )
    return dataset


def list_datasets(workspace: Workspace) -> list[Dataset]:
    """The one opened last comes first."""
    rows = workspace.query("SELECT definition FROM datasets ORDER BY opened DESC")
    return [msgspec.json.decode(row["definition"], type=Dataset) for row in rows]


def find_dataset(workspace: Workspace, dataset_id: str) -> Dataset | None:
    rows = workspace.query("SELECT definition FROM datasets WHERE id = ?", dataset_id)
    return msgspec.json.decode(rows[0]["definition"], type=Dataset) if rows else None
