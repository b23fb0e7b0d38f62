"""Datasets: source files, a label column and any injected noise."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from ncrt_core.identifiers import fingerprint, now, to_json
from ncrt_core.io.atomic import write_whole
from ncrt_core.io.cells import fold
from ncrt_core.io.sources import source_bytes
from ncrt_core.io.table import Source
from ncrt_core.os_names import path_as_text, path_from_text
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.workspace.store import Workspace


@dataclass(frozen=True)
class StoredFile:
    name: str
    checksum: str
    origin: str | None  # where it was opened from, which no export may overwrite
    earlier_origins: tuple[str, ...] = ()  # where copies of it were opened from before

    @property
    def places(self) -> tuple[str, ...]:
        return (self.origin, *self.earlier_origins) if self.origin else ()

    def replaces(self, old: "StoredFile") -> bool:
        """Whether this lies where `old` once lay, with other bytes."""
        return self.origin in old.places and self.checksum != old.checksum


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
    def without_noise(self) -> "Dataset":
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
    def full_title(self) -> str:
        """Tells apart datasets of the same files."""
        noise = f" · noise {self.noise}" if self.noise else ""
        return f"{self.title} · {self.label}{noise}"

    @property
    def origins(self) -> list[Path]:
        return [path_from_text(file.origin) for file in self.files if file.origin]

    def sources(self, workspace: Workspace) -> tuple[Source, ...]:
        """The workspace's copies, or the originals of a dataset that is not stored yet."""

        def path(file: StoredFile) -> Path:
            kept = workspace.source_path(file.checksum)
            return path_from_text(file.origin) if file.origin and not kept.exists() else kept

        return tuple(Source(file.name, path(file), file.checksum) for file in self.files)


def files_fingerprint(files: Sequence[StoredFile | Source]) -> str:
    return fingerprint([file.checksum for file in files])


def stored_file(workspace: Workspace, source: Source) -> StoredFile:
    is_kept = source.path == workspace.source_path(source.checksum)
    return StoredFile(
        source.name, source.checksum, None if is_kept else path_as_text(source.path.resolve())
    )


def keep_bytes(workspace: Workspace, source: Source) -> StoredFile:
    """Copy a source into the workspace, unless it is there already."""
    kept = workspace.source_path(source.checksum)
    if not kept.exists():
        write_whole(kept, source_bytes(source))
    return stored_file(workspace, source)


def save_dataset(workspace: Workspace, dataset: Dataset) -> Dataset:
    """Record it as the one opened last."""
    with workspace.writing() as database:
        dataset = with_known_origins(workspace, dataset)
        database.execute(
            "INSERT OR REPLACE INTO datasets VALUES (?, ?, ?)",
            (dataset.id, to_json(dataset), now()),
        )
    return dataset


def with_known_origins(workspace: Workspace, dataset: Dataset) -> Dataset:
    """Each file with every place that its bytes have been opened from, the latest first."""
    places: dict[str, list[str]] = defaultdict(list)
    for other in (dataset, *list_datasets(workspace)):
        for file in other.files:
            places[file.checksum] += file.places

    def placed(file: StoredFile) -> StoredFile:
        own = tuple(dict.fromkeys(places[file.checksum]))
        return replace(file, origin=next(iter(own), None), earlier_origins=own[1:])

    return replace(dataset, files=tuple(map(placed, dataset.files)))


def list_datasets(workspace: Workspace) -> list[Dataset]:
    """The one opened last comes first."""
    rows = workspace.query("SELECT definition FROM datasets ORDER BY opened DESC")
    return [msgspec.json.decode(row["definition"], type=Dataset) for row in rows]


def has_other_label(workspace: Workspace, dataset: Dataset) -> bool:
    """Whether the same files are also a dataset under another label column."""
    others = list_datasets(workspace)
    return any(d.files_id == dataset.files_id and d.label != dataset.label for d in others)


def find_dataset(workspace: Workspace, dataset_id: str) -> Dataset | None:
    rows = workspace.query("SELECT definition FROM datasets WHERE id = ?", dataset_id)
    return msgspec.json.decode(rows[0]["definition"], type=Dataset) if rows else None
