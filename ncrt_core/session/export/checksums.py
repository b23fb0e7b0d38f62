"""The SHA-256 of an export's files. The same plan always writes the same bytes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ncrt_core.os_names import readable
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.export.writing import write_planned


@dataclass(frozen=True)
class WrittenFile:
    name: str
    size: int
    checksum: str


def checksums(paths: Sequence[Path], dest: Path | str) -> list[WrittenFile]:
    """`dest` is the one file, or the folder of them all."""
    files = []
    for path in paths:
        name = path.name if path == Path(dest) else path.relative_to(dest).as_posix()
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        files.append(WrittenFile(readable(name), path.stat().st_size, digest))
    return files


def planned_checksums(plan: ExportPlan) -> list[WrittenFile]:
    with TemporaryDirectory(prefix="ncrt-") as folder:
        return checksums(write_planned(plan, folder), folder)
