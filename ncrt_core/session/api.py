"""The Python way in."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ncrt_core.io.reading import read_table, table_from_frame
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Table
from ncrt_core.methods.catalogue import DEFAULT_METHOD, REFERENCE_ROWS
from ncrt_core.pipeline.config import Recipe
from ncrt_core.pipeline.report import ScanResult, adjust_thresholds, check_thresholds
from ncrt_core.pipeline.scanning import Reviewed, run_scan
from ncrt_core.review.decisions import apply_decisions
from ncrt_core.schema.holdout import also_holding, suggest_holdout
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices, Grouping
from ncrt_core.wording import listed

PathName = str | PathLike[str]
TableLike: TypeAlias = pd.DataFrame | PathName | Sequence[PathName]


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
    holdout: str | Sequence[str] | None = None,
    grouping: Grouping = "detailed",
    like: TableLike | None = None,
    reference_rows: int = REFERENCE_ROWS,
) -> ScanResult:
    """Judge the labels of a DataFrame, a file, a folder or several. Nothing is written.

    The options are those of `ncrt scan`; `confidence` is a percentage. `like` is a table whose
    labels are trusted, and `label`, `ignore`, `use` and `grouping` then describe that one.
    What names call a test split is held out, unless `holdout` says otherwise: `()` for nothing.
    """
    recipe = Recipe(method, seed, reference_rows=reference_rows)
    check_thresholds(theta_h, theta_p, confidence)
    label = None if label is None else str(label)
    choices = Choices(label, _names(ignore), _names(use), grouping=grouping)
    held = None if holdout is None else _names(holdout)
    reviewed = None
    if like is not None:
        old = _read(like, choices, () if held == () else None)
        reviewed = Reviewed(old, apply_decisions(old.labels, []))
        choices = Choices(like_label=old.label)
    data = _read(frame_or_path, choices, held)
    findings = run_scan(data, recipe, like=reviewed)
    thresholds = adjust_thresholds(findings.suggested, theta_h, theta_p, confidence)
    return ScanResult(data, findings, thresholds)


def _read(source: TableLike, choices: Choices, holdout: tuple[str, ...] | None) -> LabelledTable:
    table = load_table(source)
    if holdout is None:
        choices = also_holding(table, choices, suggest_holdout(table))
        if choices.holdout:
            logging.getLogger("ncrt").warning(
                "Holding out %s as the test split. holdout=() lets it in.", listed(choices.holdout)
            )
    return label_table(table, replace(choices, holdout=holdout or choices.holdout))


def load_table(frame_or_path: TableLike) -> Table:
    if isinstance(frame_or_path, pd.DataFrame):
        return table_from_frame(frame_or_path)
    paths = [frame_or_path] if isinstance(frame_or_path, str | PathLike) else frame_or_path
    return read_table(find_sources([Path(path) for path in paths]))


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))
