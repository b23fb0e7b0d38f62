"""The Python way in."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from ncrt_core.methods.catalogue import DEFAULT_METHOD
from ncrt_core.pipeline.report import ScanResult, adjust_thresholds, check_thresholds
from ncrt_core.pipeline.scanning import Recipe, run_scan
from ncrt_core.tables import (
    Choices,
    Grouping,
    Table,
    find_sources,
    label_table,
    read_table,
    table_from_frame,
)

PathName = str | PathLike[str]
TableLike = pd.DataFrame | PathName | Sequence[PathName]


def scan(
    frame_or_path: TableLike,
    label: str | None = None,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    *,
    theta_h: float | None = None,
    theta_p: float | None = None,
    confidence: float | None = None,
    ignore: str | Sequence[str] = (),
    use: str | Sequence[str] = (),
    holdout: str | Sequence[str] = (),
    grouping: Grouping = "detailed",
) -> ScanResult:
    """Judge the labels of a DataFrame, a file, a folder or several. Nothing is written.

    The options are those of `ncrt scan`; `confidence` is a percentage.
    """
    recipe = Recipe(method, seed)
    check_thresholds(theta_h, theta_p, confidence)
    label = None if label is None else str(label)
    choices = Choices(label, _names(ignore), _names(use), _names(holdout), grouping)
    data = label_table(load_table(frame_or_path), choices)
    findings = run_scan(data, recipe)
    thresholds = adjust_thresholds(findings.suggested, theta_h, theta_p, confidence)
    return ScanResult(data, findings, thresholds)


def load_table(frame_or_path: TableLike) -> Table:
    if isinstance(frame_or_path, pd.DataFrame):
        return table_from_frame(frame_or_path)
    paths = [frame_or_path] if isinstance(frame_or_path, str | PathLike) else frame_or_path
    return read_table(find_sources([Path(path) for path in paths]))


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))
