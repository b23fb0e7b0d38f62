"""A column's cells as numbers or as categories."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from ncrt_core.io.names import in_quotes, words
from ncrt_core.io.numerals import may_hold_numbers, parse_numbers

MOSTLY = 0.9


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
        distinct = pa.chunked_array(pa.array(uniques, pa.large_string())).combine_chunks()
        readings = (parse_numbers(distinct, mark) for mark in ".,")
        numbers, bad = min(readings, key=lambda reading: reading[1].true_count)
        counts = np.bincount(cells[cells >= 0], minlength=len(uniques))
        is_bad, is_number = np.asarray(bad), np.asarray(numbers.is_valid())
        unread, read = counts[is_bad].sum(), counts[is_number].sum()
        is_mostly_numbers = read > 0 and unread <= max(1, (1 - MOSTLY) * (read + unread))
        if is_mostly_numbers and not _is_bare_hexadecimal(name, uniques[is_bad | is_number]):
            values = np.append(numbers.cast(pa.float64(), safe=False), np.nan)[cells]
            note = (
                f'"{name}" holds numbers, so its other cells ({unread:,}) count as missing: '
                f"{in_quotes(uniques[is_bad])}."
            )
            return pd.Series(values), note if unread else None
    return texts.str.strip(), None


def _is_bare_hexadecimal(name: str, values: pd.Index) -> bool:
    """`12` beside `1b` is no twelve. Flags that are written as text need no letter to show it."""
    values = values.str.strip().str.lower()
    if not values.str.fullmatch("[0-9a-f]{1,8}").all():
        return False
    is_one_width = values.str.len().nunique() == 1
    has_letters = values.str.contains("[a-f]").any()
    if "flags" in words(name):
        return bool(has_letters or (is_one_width and len(values[0]) == 2))
    return bool(has_letters and is_one_width and len(values[0]) > 1)
