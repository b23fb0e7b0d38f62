"""A column cut into bins of roughly equal weight, each with a name in the column's unit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import FloatVector, IntVector
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.review.explanations.units import DIGITS, Unit
from ncrt_core.wording import cell_text

BINS = 12
MOST_DIGITS = 6


@dataclass(frozen=True, eq=False)
class Bins:
    """Numbers are cut at `starts`; categories are looked up in them. The last bin is the rest."""

    starts: pd.Index
    ends: list[tuple[str, str]]  # each bin's lowest and highest value, as text
    unit: Unit | None = None  # None for categories
    digits: int = DIGITS  # as many as tell the bins apart

    def of(self, column: pd.Series) -> IntVector:
        if is_numeric(column):
            numbers = as_numbers(column)
            found = np.searchsorted(self.starts, numbers, side="right").clip(1) - 1
            return np.where(np.isfinite(numbers), found, len(self.starts))
        return self.starts.get_indexer(column.astype("string").fillna("")) % len(self.ends)

    def name(self, index: int) -> str:
        return " to ".join(dict.fromkeys(self.ends[index]))

    def ticks(self, shown: list[int]) -> list[str]:
        """One for each of those bins. Where their names would not fit, most are empty."""
        is_range = any(len(set(self.ends[index])) > 1 for index in shown)
        if len(shown) <= (3 if is_range else 5):
            return [self.name(index) for index in shown]
        ticks, middle = [""] * len(shown), len(shown) // 2
        ticks[0], ticks[middle] = self.ends[shown[0]][0], self.ends[shown[middle]][0]
        ticks[-1] = self.ends[shown[-1]][1]
        return ticks

    def value_text(self, column: pd.Series) -> str:
        """One row's cell, or the middle four fifths of several."""
        if self.unit and np.isfinite(numbers := as_numbers(column)).any():
            ordered = np.sort(numbers[np.isfinite(numbers)])
            low, high = (ordered[round(share * (len(ordered) - 1))] for share in (0.1, 0.9))
            return self.unit.with_noun(self.unit.span(low, high, self.digits))
        usual = column.iloc[0] if len(column) == 1 else column.value_counts(dropna=False).index[0]
        return cell_text(usual) or "empty"


def cut(column: pd.Series, weight: FloatVector, unit: Unit | None) -> Bins:
    if unit is None:
        totals = pd.Series(weight).groupby(column.astype("string").to_numpy(na_value="")).sum()
        common = totals.nlargest(BINS - 1).index
        return Bins(common, [(name or "empty",) * 2 for name in [*common, "other"]])
    numbers = as_numbers(column)
    weight, numbers = weight[np.isfinite(numbers)], numbers[np.isfinite(numbers)]
    values, places = np.unique(numbers, return_inverse=True)
    mass = np.bincount(places, weight)
    # A value that many rows share gets a bin to itself.
    slot = np.floor((np.cumsum(mass) - mass / 2) / mass.sum() * BINS) if len(values) else mass
    first = np.flatnonzero(
        np.diff(np.arange(len(values)) if len(values) <= BINS else slot, prepend=-1)
    )
    last = np.append(first[1:], len(values))[: len(first)] - 1
    for digits in range(DIGITS, MOST_DIGITS + 1):
        lows = [unit.text(value, digits) for value in values[first]]
        if len(set(lows)) == len(lows):
            break
    highs = [unit.text(value, digits) for value in values[last]]
    ends = [*zip(lows, highs, strict=True), ("none", "none")]
    return Bins(pd.Index(values[first]), ends, unit, digits)
