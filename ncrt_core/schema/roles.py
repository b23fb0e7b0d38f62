"""Whether a column that is no label is evidence, and of what kind."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from ncrt_core.io.cells import PLACEHOLDERS, fold
from ncrt_core.io.formats.layouts import LAYOUTS
from ncrt_core.io.names import compact, in_quotes, words
from ncrt_core.io.numerals import may_hold_numbers, parse_numbers
from ncrt_core.schema.holdout import split_values
from ncrt_core.schema.vocabulary import context_by_name

_SAMPLE_ROWS = 1000
_ENOUGH_ROWS = 20  # to tell anything from how a column's values vary
_MOSTLY = 0.9
_IPV4 = r"\d{1,3}(\.\d{1,3}){3}"
_CONTEXT_VALUES = {
    "a time": re.compile(
        r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d{2,4}|\d\d?\.\d\d?\.\d{4})([t ,].*)?"
        r"|\d\d?:\d\d(:\d\d)?([.,]\d+)?( ?[ap]m)?|.*\b\d{4}\b.* \d\d?:\d\d:\d\d.*"
    ),
    "an address": re.compile(
        rf"{_IPV4}([:/]\d+)?|[0-9a-f]{{0,4}}(:[0-9a-f]{{0,4}}){{2,7}}|\w\w(-[0-9a-f]{{2}}){{5}}"
    ),
    "a row or flow id": re.compile(rf".*{_IPV4}.+{_IPV4}.*"),
}
_TIME_WORDS = {"time", "date", "ts", "start", "end", "first", "last", "seen", "epoch", "at"}
_EPOCH_SECONDS = (8e8, 4e9)  # 1995 to 2096
_EPOCH_UNITS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def why_context(name: str, column: pd.Series, *, is_first: bool) -> str | None:
    """The reason why a column says which row this is, not what its traffic was like."""
    if reason := context_by_name(name):
        return reason
    if types.is_datetime64_any_dtype(column) or isinstance(column.dtype, pd.PeriodDtype):
        return "a time"
    sample = column.iloc[:: len(column) // _SAMPLE_ROWS + 1].dropna()
    is_unique = len(sample) >= _ENOUGH_ROWS and sample.nunique() > _MOSTLY * len(sample)
    if is_unique and words(name)[-1:] == ["id"]:
        return "a row or flow id"
    if types.is_numeric_dtype(column):
        if is_first and is_unique and _counts_rows(column):
            return "a row or flow id"
        return "a time" if _TIME_WORDS.intersection(words(name)) and epoch_unit(sample) else None
    if split_values(column):
        return "the split into training and test rows"
    texts = [text for text in map(fold, sample) if text not in PLACEHOLDERS]
    for reason, pattern in _CONTEXT_VALUES.items():
        if sum(bool(pattern.fullmatch(text[:100])) for text in texts) > _MOSTLY * len(texts):
            return reason
    return "text that differs in almost every row" if is_unique else None


def context_by_layout(frame: pd.DataFrame) -> dict[str, str]:
    """Reasons for columns of a known layout that were given names of somebody's own."""
    row, reasons = [str(column.iloc[0]) for _, column in frame.items()], {}
    for layout in filter(lambda known: known.fits(row), LAYOUTS):
        for usual, pattern in layout.other_names.items():
            name, reason = str(frame.columns[layout.columns.index(usual)]), context_by_name(usual)
            if reason and re.fullmatch(pattern, compact(name)):
                reasons[name] = reason
    return reasons


def as_feature(name: str, column: pd.Series) -> tuple[pd.Series, str | None]:
    """The column as numbers if it mostly holds them, or else as text; and a note on any loss."""
    if types.is_timedelta64_dtype(column):
        return column.dt.total_seconds(), None
    if types.is_numeric_dtype(column) or types.is_datetime64_any_dtype(column):
        return column, None
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column, None
    if types.infer_dtype(column) == "boolean":
        return column.astype("boolean"), None
    texts = column.astype("str")
    if may_hold_numbers(pa.array(texts)):
        cells, uniques = pd.factorize(texts)
        readings = (parse_numbers(pa.array(uniques, pa.large_string()), mark) for mark in ".,")
        numbers, bad = min(readings, key=lambda reading: reading[1].true_count)
        counts = np.bincount(cells[cells >= 0], minlength=len(uniques))
        unread, read = counts[np.asarray(bad)].sum(), counts[np.asarray(numbers.is_valid())].sum()
        if read > 0 and unread <= max(1, (1 - _MOSTLY) * (read + unread)):
            values = np.append(numbers.cast(pa.float64(), safe=False), np.nan)[cells]
            note = (
                f'"{name}" holds numbers, so its other cells ({unread:,}) count as missing: '
                f"{in_quotes(uniques[np.asarray(bad)])}."
            )
            return pd.Series(values), note if unread else None
    return texts.str.strip(), None


def _counts_rows(column: pd.Series) -> bool:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    steps = np.diff(values)
    return values[0] in (0, 1) and bool(((steps > 0) & (steps % 1 == 0)).all())


def epoch_unit(column: pd.Series) -> str | None:
    """For seconds since 1970, or thousandths, millionths or billionths of them."""
    usual = column.dropna().astype(float).quantile([0.05, 0.95])
    fitting = (u for u, per in _EPOCH_UNITS.items() if (usual / per).between(*_EPOCH_SECONDS).all())
    return next(fitting, None)
