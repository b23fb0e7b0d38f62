"""Stored scans: arrays in a folder, and a database row once the folder is whole."""

import shutil
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.lib import format as npy

from ncrt_core.identifiers import new_id, now, to_json
from ncrt_core.io.atomic import atomic_write
from ncrt_core.methods.triage import Evidence, Thresholds
from ncrt_core.pipeline.config import Recipe
from ncrt_core.pipeline.result import Findings
from ncrt_core.schema.options import Choices
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.options import by_checksum, by_name
from ncrt_core.workspace.store import Workspace

ARRAYS = ("given", "offered", "joint", "points", "twin", "group")
MEASURES = tuple(field.name for field in fields(Evidence))


@dataclass(frozen=True)
class ScanSettings:
    recipe: Recipe
    choices: Choices
    with_decisions: bool = False
    like: str | None = None  # the reviewed dataset that is learned from instead


@dataclass(frozen=True)
class StoredScan:
    id: str
    settings: ScanSettings
    thresholds: Thresholds
    finished: str


@dataclass(frozen=True)
class _Names:
    classes: tuple[str, ...]
    labels: tuple[str, ...]
    suggested: Thresholds


def save_scan(
    workspace: Workspace, dataset: Dataset, settings: ScanSettings, findings: Findings
) -> StoredScan:
    scan_id = f"{new_id()}-{dataset.id}"  # so that a killed scan's folder still has an owner
    scan = StoredScan(scan_id, settings, settings.recipe.thresholds or findings.suggested, now())
    folder = workspace.scan_folder(scan.id)
    try:
        _write_findings(folder, findings)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    portable = replace(settings, choices=by_checksum(settings.choices, dataset.files))
    workspace.execute(
        "INSERT INTO scans VALUES (?, ?, ?, ?, ?)",
        *(scan.id, dataset.id, to_json(portable), to_json(scan.thresholds), scan.finished),
    )
    return scan


def save_array(path: Path, values: np.ndarray) -> None:
    with atomic_write(path) as draft, draft.open("wb") as file:
        # Not np.save, whose error on a full disk does not say that the disk is full.
        values = np.ascontiguousarray(values)
        npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(values))
        file.write(values.data)


def load_array(path: Path) -> np.ndarray:
    """Mapped, not read, so that processes share it and pay only for what they touch."""
    return np.asarray(np.load(path, mmap_mode="r"))


def _write_findings(folder: Path, findings: Findings) -> None:
    arrays = {name: getattr(findings, name) for name in (*ARRAYS, "unlike")} | vars(
        findings.evidence
    )
    for name, values in arrays.items():
        if values is not None:
            save_array(folder / f"{name}.npy", values)
    with atomic_write(folder / "names.json") as draft:
        names = _Names(findings.classes, findings.labels, findings.suggested)
        draft.write_text(to_json(names), encoding="utf-8")


@lru_cache(maxsize=4)
def load_findings(workspace: Workspace, scan_id: str) -> Findings:
    folder = workspace.scan_folder(scan_id)
    names = msgspec.json.decode((folder / "names.json").read_bytes(), type=_Names)
    unlike = folder / "unlike.npy"
    files = {name: folder / f"{name}.npy" for name in MEASURES}
    if not files["lookalike"].exists():  # in a scan stored by 0.1.0
        files["lookalike"] = files["proposal"]
    return Findings(
        classes=names.classes,
        labels=names.labels,
        suggested=names.suggested,
        evidence=Evidence(**{name: load_array(path) for name, path in files.items()}),
        unlike=load_array(unlike) if unlike.exists() else None,
        **{name: load_array(folder / f"{name}.npy") for name in ARRAYS},
    )


def list_scans(workspace: Workspace, dataset: Dataset) -> list[StoredScan]:
    """The latest comes first."""
    scans = []
    for row in workspace.query(
        "SELECT * FROM scans WHERE dataset = ? ORDER BY rowid DESC", dataset.id
    ):
        settings = msgspec.json.decode(row["settings"], type=ScanSettings)
        settings = replace(settings, choices=by_name(settings.choices, dataset.files))
        thresholds = msgspec.json.decode(row["thresholds"], type=Thresholds)
        scans.append(StoredScan(row["id"], settings, thresholds, row["finished"]))
    return scans


def last_settings(workspace: Workspace, dataset: Dataset) -> ScanSettings | None:
    """What a new scan starts from, whether or not the last one still fits."""
    return next((scan.settings for scan in list_scans(workspace, dataset)), None)


def move_thresholds(workspace: Workspace, scan_id: str, moved: dict[str, float]) -> None:
    """Only those named, so that a tab with old values cannot put the others back."""
    sql = "UPDATE scans SET thresholds = json_patch(thresholds, ?) WHERE id = ?"
    workspace.execute(sql, to_json(moved), scan_id)


def set_thresholds(workspace: Workspace, scan_id: str, thresholds: Thresholds) -> None:
    workspace.execute("UPDATE scans SET thresholds = ? WHERE id = ?", to_json(thresholds), scan_id)
