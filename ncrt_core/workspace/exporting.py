"""From the decisions in force to the edits that an export makes. It needs no scan."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.report import STATUS_WORDS
from ncrt_core.review.decisions import Kind, spell
from ncrt_core.tables import Edits, Exported, ExportOptions, export_names, write_export
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.history import has_decisions
from ncrt_core.workspace.store import FOLDERS, Workspace

LEAVE_OUT = {
    "dropped": "rows that you dropped",
    "unsure": "rows that you marked unsure",
    "suspect": "noisy and hard rows that nobody decided",
}


@dataclass(frozen=True)
class Extras:
    leave_out: tuple[str, ...] = ("dropped",)  # keys of LEAVE_OUT
    annotate: bool = False  # add the original label, status, confidence and decision


def edits_of(desk: Desk, extras: Extras) -> Edits:
    """Edits to the source's own labels, so injected noise that nobody mended is exported too."""
    decided = desk.decided
    rows = np.flatnonzero(decided.label != desk.unspoiled.labels.codes)
    leave_out = np.zeros(len(decided.label), dtype=bool)
    for word, kind in (("dropped", Kind.DROP), ("unsure", Kind.UNSURE)):
        if word in extras.leave_out:
            leave_out |= decided.kind == kind
    if "suspect" in extras.leave_out:
        suspect = np.isin(desk.status, (Status.NOISY, Status.HARD))
        leave_out |= suspect & decided.undecided & ~desk.data.held_out
    return Edits(
        rows,
        spell(decided.names, decided.label[rows]).tolist(),
        leave_out if leave_out.any() else None,
        _annotations(desk) if extras.annotate else None,
    )


def _annotations(desk: Desk) -> pd.DataFrame:
    added = pd.DataFrame({"ncrt_original_label": desk.data.table.frame[desk.data.label]})
    if desk.latest_scan:
        added["ncrt_status"] = spell(STATUS_WORDS, desk.status)
        added["ncrt_confidence"] = desk.findings.evidence.confidence
    added["ncrt_decision"] = spell((kind.word for kind in Kind), desk.decided.kind)
    return added


def export(desk: Desk, dest: Path, options: ExportOptions, extras: Extras) -> Exported:
    return write_export(
        desk.unspoiled, edits_of(desk, extras), dest, options, protected=desk.dataset.origins
    )


def export_download(desk: Desk, options: ExportOptions, extras: Extras) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        return write_download(desk, options, extras, Path(scratch)).read_bytes()


def write_download(desk: Desk, options: ExportOptions, extras: Extras, scratch: Path) -> Path:
    """The one file, or a zip of the several, written inside the empty folder `scratch`."""
    folder = scratch / "export"
    folder.mkdir()
    paths = export(desk, folder, options, extras).paths
    return paths[0] if len(paths) == 1 else Path(shutil.make_archive(str(folder), "zip", folder))


def download_name(desk: Desk, options: ExportOptions) -> str:
    """Never the source's own, which a browser might offer to overwrite."""
    names = export_names(desk.unspoiled, options)
    if len(names) > 1:
        return "corrected.zip"
    stem, dot, suffixes = PurePosixPath(names[0]).name.partition(".")
    return f"{stem}-corrected{dot}{suffixes}"


def refuse_overwriting(workspace: Workspace, outputs: list[Path], inputs: list[Path]) -> None:
    own = [workspace.folder / name for name in (*FOLDERS, "workspace.sqlite")]
    for place, output in enumerate(outputs):
        if output.exists() and any(map(output.samefile, inputs)):
            raise InputError(f"{output} is a source, which is never overwritten. Choose another.")
        if any(map(output.resolve().is_relative_to, own)):
            raise InputError(f"{output} is part of the workspace. Choose another place.")
        if output.resolve() in map(Path.resolve, outputs[:place]):
            raise InputError(f"{output} is named for two outputs. Give each its own name.")


def stranded_files(desk: Desk) -> list[str]:
    """Files that were reviewed, and have since changed on disk: those decisions do not apply."""
    now = {file.origin: file for file in desk.dataset.files if file.origin}
    reviewed = {
        file.origin
        for file, scope in zip(desk.dataset.files, desk.dataset.scopes, strict=True)
        if has_decisions(desk.workspace, scope)
    }
    return sorted(
        {
            now[file.origin].name
            for earlier in list_datasets(desk.workspace)
            for file, scope in zip(earlier.files, earlier.scopes, strict=True)
            if file.origin in now.keys() - reviewed
            and file.checksum != now[file.origin].checksum
            and has_decisions(desk.workspace, scope)
        }
    )
