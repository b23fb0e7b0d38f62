"""An experiment as a TOML file that reruns it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from ncrt_core.errors import InputError
from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.store import Experiment
from ncrt_core.io.partitions import partitioned_root
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Source
from ncrt_core.schema.options import TableOptions
from ncrt_core.workspace.store import Workspace


@dataclass(frozen=True)
class NamedFile:
    path: str  # if relative, from the settings file
    checksum: str | None = None


@dataclass(frozen=True)
class Settings:
    grid: Grid
    reading: TableOptions = TableOptions()  # noqa: RUF009  (it is frozen)
    files: tuple[NamedFile, ...] = ()
    demo: bool = False


def _filled(settings: object) -> dict[str, Any]:
    """TOML has no word for None."""
    pairs = msgspec.to_builtins(settings)
    return {name: value for name, value in pairs.items() if value is not None}


def settings_text(experiment: Experiment) -> str:
    dataset = experiment.dataset
    files = [NamedFile(file.origin or file.name, file.checksum) for file in dataset.files]
    settings = {"demo": True} if dataset.synthetic else {"files": files}
    parts = {"reading": _filled(experiment.options), "grid": _filled(experiment.grid)}
    heading = "# To rerun: ncrt experiment --settings THIS-FILE\n\n"
    return heading + msgspec.toml.encode(settings | parts).decode()


def read_settings(path: Path) -> Settings:
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Settings)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not an experiment's settings: {error}.") from None


def _name(path: Path) -> str:
    return path.relative_to(partitioned_root(path)).as_posix()


def find_named(workspace: Workspace, settings: Settings, path: Path) -> tuple[Source, ...]:
    """The workspace's copies if it has them all, and otherwise the files, if they are unchanged."""
    kept = {copy.name: copy for copy in workspace.source_path("").iterdir()}
    if settings.files and all(file.checksum in kept for file in settings.files):
        return tuple(
            Source(_name(Path(file.path)), kept[file.checksum], file.checksum)
            for file in settings.files
            if file.checksum
        )
    sources = find_sources([path.parent / file.path for file in settings.files])
    for file, source in zip(settings.files, sources, strict=False):
        if file.checksum not in (None, source.checksum):
            raise InputError(
                f"{source.name} has changed since {path.name} was written. To run on it as it is "
                "now, name it on the command line."
            )
    return sources
