"""A column's values in a few sets, for colouring the map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.review.explanations.histogram_bins import BINS, cut
from ncrt_core.review.explanations.units import column_units
from ncrt_core.schema.filters import start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import cell_text

PERIODS = 8
CODED = ("source", "destination", "destination_port", "protocol")  # near numbers mean nothing


@dataclass(frozen=True)
class ColumnColours:
    column: str
    names: list[str]  # the last is for other values, or none
    ordered: bool
    of_row: list[int]


def column_colours(data: LabelledTable, name: str, rows: IntVector) -> ColumnColours:
    if name == data.fields.get("start") and (times := start_times(data)):
        values, style = times.values.iloc[rows], "%Y-%m-%d %H:%M" if times.dated else "%H:%M"
        starts = pd.DatetimeIndex(values.quantile(np.arange(PERIODS) / PERIODS).dropna().unique())
        found = np.where(values.isna(), len(starts), starts.searchsorted(values, "right") - 1)
        names = [*(f"from {start:{style}}" for start in starts), "none"]
        return ColumnColours(name, names, True, found.tolist())
    cells, unit = data.table.frame[name].iloc[rows], column_units(data).get(name)
    if unit is None or name in map(data.fields.get, CODED) or cells.nunique() < BINS:
        cells, unit = cells.astype(object).map(cell_text).astype("string"), None
    bins = cut(cells, np.ones(len(rows)), unit)
    names = [bins.name(index) for index in range(len(bins.ends))]
    return ColumnColours(name, names, unit is not None, bins.of(cells).tolist())
