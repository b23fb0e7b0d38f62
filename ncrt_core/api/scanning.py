"""A scan that stores nothing."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from ncrt_core.api.inputs import ArrayLike, TableLike, given_table, load_table, say_held_out
from ncrt_core.api.opinions import by_name_if_own, given_values, names_columns
from ncrt_core.api.result import Result
from ncrt_core.io.table import Table
from ncrt_core.methods.catalogue import DEFAULT_METHOD, REFERENCE_ROWS
from ncrt_core.pipeline.config import ScanConfig, ThresholdOverrides
from ncrt_core.pipeline.feedback import ReviewedTable
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.schema.holdout import with_holdout
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labelling import label_table, require_labels
from ncrt_core.schema.options import Grouping, Names, TableOptions


def scan(
    frame_or_path: TableLike | ArrayLike,
    label: str | ArrayLike | None = None,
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
    opinion: Names | ArrayLike | None = None,
    like: TableLike | None = None,
    reference_rows: int = REFERENCE_ROWS,
) -> Result:
    """Judge the labels of a DataFrame, of files, or of `scan(X, y)`. Nothing is written.

    The options are those of `ncrt scan`; `confidence` is a percentage. `opinion` is someone
    else's verdicts or class probabilities, as columns' names or as an array. `like` is a table
    whose labels are trusted, and the options that say how a table is read then describe that one.
    What names call a test split is held out, unless `holdout` says otherwise: `()` for nothing.
    """
    config = ScanConfig(method, seed, reference_rows=reference_rows)
    overrides = ThresholdOverrides(theta_h, theta_p, confidence)
    given = given_table(frame_or_path, label)
    opinion = by_name_if_own(opinion, given)
    is_named = opinion is None or names_columns(opinion)
    columns = opinion if is_named else None
    options = TableOptions().updated(
        **given.roles(ignore, use), grouping=grouping, benign=benign, fields=fields
    )
    example = None
    if like is not None:
        holds_nothing = holdout is not None and not len(holdout)
        example = ReviewedTable.undecided(
            _read(load_table(like), options, () if holds_nothing else None)
        )
        options = TableOptions(like_label=example.data.label)
    table, cells = load_table(given.source), None
    index = given.source.index if isinstance(given.source, pd.DataFrame) else table.frame.index
    own_use = () if example else use  # again, so that a clash with the opinion is refused
    options = _with_holdout(table, options.updated(opinion=columns, use=own_use), holdout)
    data = label_table(table, options)
    if not is_named:
        values = given_values(opinion, index, data, slice(None))
        cells = values.cells
        if values.columns or values.copies:
            data = label_table(table, values.laid_over(options))
    if not example:
        require_labels(data)
    result = FittedScan(data, config, like=example, opinion=cells).result
    return Result.unstored(
        replace(result, thresholds=overrides.applied_to(result.suggested)), index
    )


def _with_holdout(table: Table, options: TableOptions, holdout: Names | None) -> TableOptions:
    options = with_holdout(table, options, holdout)
    if holdout is None:
        say_held_out(options)
    return options


def _read(table: Table, options: TableOptions, holdout: Names | None) -> LabelledTable:
    return label_table(table, _with_holdout(table, options, holdout))
