"""The Python way in."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.io.reading import read_table, table_from_frame
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Table
from ncrt_core.methods.catalogue import DEFAULT_METHOD, REFERENCE_ROWS
from ncrt_core.pipeline.config import ScanConfig, ThresholdOverrides
from ncrt_core.pipeline.feedback import ReviewedTable
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.schema.holdout import also_holding, suggest_holdout
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labelling import label_table, require_labels
from ncrt_core.schema.options import Grouping, Names, TableOptions
from ncrt_core.session.session import Session, open_files
from ncrt_core.session.unapplied import unapplied_notes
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
    ignore: Names = (),
    use: Names = (),
    holdout: Names | None = None,
    grouping: Grouping = "detailed",
    benign: Names | None = None,
    fields: Mapping[str, str | None] | None = None,
    opinion: Names | None = None,
    like: TableLike | None = None,
    reference_rows: int = REFERENCE_ROWS,
) -> ScanResult:
    """Judge the labels of a DataFrame, a file, a folder or several. Nothing is written.

    The options are those of `ncrt scan`; `confidence` is a percentage. `like` is a table whose
    labels are trusted, and the options that say how a table is read then describe that one.
    What names call a test split is held out, unless `holdout` says otherwise: `()` for nothing.
    """
    config = ScanConfig(method, seed, reference_rows=reference_rows)
    overrides = ThresholdOverrides(theta_h, theta_p, confidence)
    options = TableOptions().updated(
        label=label,
        ignore=ignore,
        use=use,
        grouping=grouping,
        benign=benign,
        fields=fields,
        opinion=opinion,
    )
    example = None
    if like is not None:
        holds_nothing = holdout is not None and not len(holdout)
        example = ReviewedTable.undecided(_read(like, options, () if holds_nothing else None))
        options = TableOptions(like_label=example.data.label)
    data = _read(frame_or_path, options, holdout)
    if not example:
        require_labels(data)
    result = FittedScan(data, config, like=example).result
    return replace(result, thresholds=overrides.applied_to(result.suggested))


def open(
    path: PathName | Sequence[PathName],
    *,
    workspace: PathName | None = None,
    label: str | None = None,
    ignore: Names = (),
    use: Names = (),
    holdout: Names | None = None,
    grouping: Grouping | None = None,
    benign: Names | None = None,
    fields: Mapping[str, str | None] | None = None,
) -> Session:
    """The files' session in the workspace, as the commands and the dashboard see it."""
    folder = None if workspace is None else Path(workspace)
    roles = {"label": label, "ignore": ignore, "use": use, "grouping": grouping, "benign": benign}
    session = open_files(
        folder, _paths(path), None, holdout=holdout, fields=fields, **roles
    ).stored()
    if holdout is None:
        _say_held_out(session.options)
    for note in unapplied_notes(session.workspace, session.dataset):
        logging.getLogger("ncrt").warning(note)
    return session


def load_table(source: TableLike) -> Table:
    if isinstance(source, pd.DataFrame):
        return table_from_frame(source)
    return read_table(find_sources(_paths(source)))


def _paths(path: PathName | Sequence[PathName]) -> list[Path]:
    paths = [path] if isinstance(path, str | PathLike) else path
    if isinstance(paths, pd.DataFrame) or not isinstance(paths, Iterable):
        raise InputError(f"Give a file, a folder or a list of them, not a {type(path).__name__}.")
    return list(map(Path, paths))


def _say_held_out(options: TableOptions) -> None:
    if options.holdout:
        logging.getLogger("ncrt").warning(
            "Holding out %s as the test split. holdout=() lets it in.", listed(options.holdout)
        )


def _read(source: TableLike, options: TableOptions, holdout: Names | None) -> LabelledTable:
    table = load_table(source)
    if holdout is None:
        options = also_holding(table, options, suggest_holdout(table))
        _say_held_out(options)
    return label_table(table, options.updated(holdout=holdout))
