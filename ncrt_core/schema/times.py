"""A column read as clock times, and the rows that fall in a window."""

import re
import warnings
from dataclasses import dataclass
from datetime import time

import pandas as pd

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import is_numeric

CLOCK = re.compile(r"\d{1,2}:\d\d(:\d\d)?")
ZONE = r":\d\d(?:[.,]\d+)? ?(?:Z|UTC|GMT|[+-]\d\d)"
_EPOCH_SECONDS = (8e8, 4e9)  # 1995 to 2096
_EPOCH_UNITS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


@dataclass(frozen=True, eq=False)
class Times:
    values: pd.Series  # without a zone: as written, or UTC for epochs and offsets
    dated: bool = True  # False where day and month are unclear, as in 4/7/2017, or are not there
    in_utc: bool = False  # False where the column does not say what zone it is in

    def on_busiest_day(self, rows: IntVector) -> pd.Series:
        """The times of those of the rows that fall on the day that has most of them."""
        values = self.values.iloc[rows].dropna()
        days = values.dt.normalize()
        return values[days.isin(days.mode()[:1])]


def read_times(column: pd.Series) -> Times | None:
    """None if the column does not hold times."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return Times(_plain(column), in_utc=column.dt.tz is not None)
    if is_numeric(column):
        unit = epoch_unit(column)
        return Times(_plain(column, unit=unit), in_utc=True) if unit else None
    text = column.astype("string")
    sample = text.dropna().drop_duplicates().iloc[:: max(1, len(text) // 2000)]
    if sample.empty or not sample.str.contains(r"\d:\d\d|\d[-/.]\d+[-/.]\d{4}|\d{4}-\d").all():
        return None
    in_utc = bool(sample.str.contains(ZONE).all())
    if _plain(sample, format="ISO8601").notna().all():
        return Times(_plain(text, format="ISO8601"), in_utc=in_utc)
    codes, distinct = pd.factorize(text, use_na_sentinel=False)
    by_day, by_month = (
        _plain(pd.Series(distinct), format="mixed", dayfirst=first) for first in (True, False)
    )
    if by_day.isna().all():
        return None
    # A capture's days follow one another, so the wrong reading scatters them over months.
    spans = [times.max() - times.min() for times in (by_day, by_month)]
    best = by_month if spans[1] < spans[0] else by_day
    has_dates = not sample.str.match(r"\s*\d\d?:[\d:.,]+( ?[AaPp][Mm])?\s*$").all()
    dated = has_dates and (spans[0] != spans[1] or by_day.equals(by_month))
    return Times(best.iloc[codes].set_axis(column.index), dated, in_utc)


def epoch_unit(column: pd.Series) -> str | None:
    """For seconds since 1970, or thousandths, millionths or billionths of them."""
    usual = column.dropna().astype(float).quantile([0.05, 0.95])
    fitting = (u for u, per in _EPOCH_UNITS.items() if (usual / per).between(*_EPOCH_SECONDS).all())
    return next(fitting, None)


def _plain(values: pd.Series, **how: object) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        return pd.to_datetime(values, errors="coerce", utc=True, **how).dt.tz_localize(None)


def during(name: str, times: Times | None, start: str | None, end: str | None) -> BoolVector:
    if times is None:
        raise InputError(f'Column "{name}" does not hold times.')
    ends = [text.strip() for text in (start, end) if text is not None]
    spans = [_span(text, name, times) for text in ends]
    clocks = [bool(CLOCK.fullmatch(text)) for text in ends]
    if any(clocks) != all(clocks):
        raise InputError("Give a date at both ends of a time window, or at neither.")
    if not all(clocks) and not times.dated:
        raise InputError(
            f'Day and month cannot be told apart in "{name}". Give times of day, like 14:00.'
        )
    values = times.values - times.values.dt.normalize() if all(clocks) else times.values
    always = values.notna().to_numpy()
    after = always if start is None else (values >= spans[0][0]).to_numpy()
    before = always if end is None else (values <= spans[-1][1]).to_numpy()
    if all(clocks) and spans[0][0] > spans[-1][1]:
        return after | before  # the window runs past midnight
    return after & before


def _span(
    text: str, name: str, times: Times
) -> tuple[pd.Timestamp, pd.Timestamp] | tuple[pd.Timedelta, pd.Timedelta]:
    """The first and last instant meant: "14:45" lasts a minute, and a date a day."""
    mistyped = InputError(f'"{text}" is not a time like 2017-07-06 14:00 or 14:00.')
    if not text[:1].isdigit():  # pandas would take "", "NaT" and "now"
        raise mistyped
    try:
        if CLOCK.fullmatch(text):
            clock = time.fromisoformat(text.zfill(5 if text.count(":") == 1 else 8))
            period = pd.Period(f"2000-01-01 {clock.isoformat()[: 2 + 3 * text.count(':')]}")
            midnight = period.start_time.normalize()
            return period.start_time - midnight, period.end_time - midnight
        # A Period alone would guess at 4/7/2017, and it ignores an offset.
        offset = pd.to_datetime(text, format="ISO8601").utcoffset() or pd.Timedelta(0, "s")
        period = pd.Period(text)
    except ValueError:
        raise mistyped from None
    if offset and not times.in_utc:
        raise InputError(
            f'The times in "{name}" do not say what zone they are in, so "{text}" cannot be '
            "placed among them. Give the time as the table writes it, with no offset."
        )
    return period.start_time - offset, period.end_time - offset
