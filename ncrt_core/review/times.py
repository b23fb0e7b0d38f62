"""A column read as clock times."""

import warnings
from dataclasses import dataclass

import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.review.cells import is_numeric
from ncrt_core.tables.roles import epoch_unit


@dataclass(frozen=True, eq=False)
class Times:
    values: pd.Series  # without a zone: as written, or UTC for epochs and offsets
    dated: bool = True  # False where day and month cannot be told apart, as in 4/7/2017

    def on_busiest_day(self, rows: IntVector) -> pd.Series:
        """The times of those of the rows that fall on the day that has most of them."""
        values = self.values.iloc[rows].dropna()
        days = values.dt.normalize()
        return values[days.isin(days.mode()[:1])]


def read_times(column: pd.Series) -> Times | None:
    """None if the column does not hold times."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return Times(_plain(column))
    if is_numeric(column):
        unit = epoch_unit(column)
        return Times(_plain(column, unit=unit)) if unit else None
    text = column.astype("string")
    sample = text.dropna().drop_duplicates().iloc[:: max(1, len(text) // 2000)]
    if sample.empty or not sample.str.contains(r"\d:\d\d|\d[-/.]\d+[-/.]\d{4}|\d{4}-\d").all():
        return None
    if _plain(sample, format="ISO8601").notna().all():
        return Times(_plain(text, format="ISO8601"))
    codes, distinct = pd.factorize(text, use_na_sentinel=False)
    by_day, by_month = (
        _plain(pd.Series(distinct), format="mixed", dayfirst=first) for first in (True, False)
    )
    if by_day.isna().all():
        return None
    # A capture's days follow one another, so the wrong reading scatters them over months.
    spans = [times.max() - times.min() for times in (by_day, by_month)]
    best = by_month if spans[1] < spans[0] else by_day
    dated = spans[0] != spans[1] or by_day.equals(by_month)
    return Times(best.iloc[codes].set_axis(column.index), dated)


def _plain(values: pd.Series, **how: object) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        return pd.to_datetime(values, errors="coerce", utc=True, **how).dt.tz_localize(None)
