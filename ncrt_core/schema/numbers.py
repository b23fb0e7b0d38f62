"""Comparing a numeric column with typed numbers, in the column's own type.

Through float64, neighbouring 18-digit ids would be equal, and 0.1 would miss a float32 0.1.
"""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError

Number = int | float


def read_number(value: str | Number, column: object) -> Number:
    """A whole number stays whole, however long."""
    for kind in (int, float):
        with suppress(ValueError):
            if not math.isnan(float(str(value))):
                return kind(str(value))
    raise InputError(f'Column "{column}" holds numbers, and "{value}" is not one.')


def _own_numbers(column: pd.Series) -> np.ndarray:
    """Empty cells become 0."""
    return column.to_numpy(getattr(column.dtype, "numpy_dtype", column.dtype), na_value=0)


def equal_to_any(column: pd.Series, wanted: Sequence[Number]) -> BoolVector:
    numbers = _own_numbers(column)
    if numbers.dtype.kind == "f":
        held = [_as_float(number, numbers.dtype) for number in wanted]
    else:
        limits = np.iinfo(numbers.dtype)
        held = [int(n) for n in wanted if limits.min <= n <= limits.max and n == int(n)]
    return np.isin(numbers, np.array(held, numbers.dtype)) & column.notna().to_numpy()


def within(column: pd.Series, low: Number = -math.inf, high: Number = math.inf) -> BoolVector:
    numbers = _own_numbers(column)
    if numbers.dtype.kind == "f":
        low, high = (_as_float(end, numbers.dtype) for end in (low, high))
    else:
        low = low if abs(low) == math.inf else math.ceil(low)
        high = high if abs(high) == math.inf else math.floor(high)
    return (numbers >= low) & (numbers <= high) & column.notna().to_numpy()


def _as_float(number: Number, kind: np.dtype) -> float:
    with np.errstate(over="ignore"):
        return kind.type(str(number))
