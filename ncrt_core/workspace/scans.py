"""Stored scans: arrays in a folder, and a database row once the folder is whole."""

import shutil
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from numpy.lib import format as npy

from ncrt_core.findings.finding import Finding
from ncrt_core.identifiers import new_id, now, to_json
from ncrt_core.io.atomic import atomic_write, write_whole
from ncrt_core.io.sheets import write_sheet
from ncrt_core.methods.noise_model import NoiseModel
from ncrt_core.methods.triage import Thresholds
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.options import TableOptions
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.options import by_checksum, by_name
from ncrt_core.workspace.store import Workspace

# For each array of a result, its file's name.
FILES = {
    name: name
    for name in (
        *("given", "entropy", "support", "proposal", "confidence", "suspicion", "lookalike"),
        *("offered", "points", "group", "unlike", "class_probabilities", "opinion"),
    )
} | {"unique_row": "twin"}
OPTIONAL = ("unlike", "class_probabilities", "opinion")
OPINION_FILE = "opinion.parquet"  # one that came as an array, and so is in no source
NOISE_FILE = "joint"  # in proportion, line by line, to the transition matrix


class ScanSettings(msgspec.Struct, frozen=True):
    config: ScanConfig = msgspec.field(name="recipe")
    options: TableOptions = msgspec.field(name="choices")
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
    ranked_findings: tuple[Finding, ...] | None = None
    findings_move_rows: bool = False
    opinion_agreement: float | None = None


def save_scan(
    workspace: Workspace,
    dataset: Dataset,
    settings: ScanSettings,
    result: ScanResult,
    thresholds: Thresholds,
    opinion: pd.DataFrame | None = None,
) -> StoredScan:
    scan_id = f"{new_id()}-{dataset.id}"  # so that a killed scan's folder still has an owner
    scan = StoredScan(scan_id, settings, thresholds, now())
    try:
        _write_result(workspace, scan.id, result)
        if opinion is not None:
            write_sheet(opinion, workspace.scan_folder(scan.id) / OPINION_FILE)
    except BaseException:
        shutil.rmtree(workspace.scan_folder(scan.id), ignore_errors=True)
        raise
    portable = msgspec.structs.replace(
        settings, options=by_checksum(settings.options, dataset.files)
    )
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


def array_path(workspace: Workspace, scan_id: str, name: str) -> Path:
    return workspace.scan_folder(scan_id) / f"{name}.npy"


def _write_result(workspace: Workspace, scan_id: str, result: ScanResult) -> None:
    arrays = {file: getattr(result, name) for name, file in FILES.items()}
    for file, values in (arrays | {NOISE_FILE: result.noise.matrix}).items():
        if values is not None:
            save_array(array_path(workspace, scan_id, file), values)
    names = _Names(**{field.name: getattr(result, field.name) for field in fields(_Names)})
    write_whole(workspace.scan_folder(scan_id) / "names.json", to_json(names).encode())


@lru_cache(maxsize=4)
def load_result(workspace: Workspace, scan_id: str, data: LabelledTable) -> ScanResult:
    text = (workspace.scan_folder(scan_id) / "names.json").read_bytes()
    paths = {name: array_path(workspace, scan_id, file) for name, file in FILES.items()}
    if not paths["lookalike"].exists():  # in a scan stored by 0.1.0
        paths["lookalike"] = paths["proposal"]
    paths = {name: path for name, path in paths.items() if name not in OPTIONAL or path.exists()}
    arrays: dict[str, Any] = {name: load_array(path) for name, path in paths.items()}
    noise = NoiseModel.from_counts(load_array(array_path(workspace, scan_id, NOISE_FILE)))
    return ScanResult(data, noise=noise, **vars(msgspec.json.decode(text, type=_Names)), **arrays)


def load_opinion(workspace: Workspace, scan_id: str) -> pd.DataFrame | None:
    path = workspace.scan_folder(scan_id) / OPINION_FILE
    return pd.read_parquet(path) if path.exists() else None


def list_scans(workspace: Workspace, dataset: Dataset) -> list[StoredScan]:
    """The latest comes first."""
    scans = []
    for row in workspace.query(
        "SELECT * FROM scans WHERE dataset = ? ORDER BY rowid DESC", dataset.id
    ):
        settings = msgspec.json.decode(row["settings"], type=ScanSettings)
        settings = msgspec.structs.replace(
            settings, options=by_name(settings.options, dataset.files)
        )
        thresholds = msgspec.json.decode(row["thresholds"], type=Thresholds)
        scans.append(StoredScan(row["id"], settings, thresholds, row["finished"]))
    return scans


def move_thresholds(workspace: Workspace, scan_id: str, moved: dict[str, float]) -> None:
    sql = "UPDATE scans SET thresholds = json_patch(thresholds, ?) WHERE id = ?"
    workspace.execute(sql, to_json(moved), scan_id)
