"""Feature columns as one matrix of comparable numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import FloatMatrix, FloatVector

CLIP = 6.0  # standard deviations; one freak value must not own the distance
MAX_CATEGORIES = 64  # a column's rarer values share the all-zero code


@dataclass(frozen=True)
class Encoding:
    numbers: dict[str, tuple[float, float]]  # each column's mean and deviation
    categories: dict[str, pd.Index]

    def apply(self, features: pd.DataFrame) -> FloatMatrix:
        width = len(self.numbers) + sum(map(len, self.categories.values()))
        rows = np.zeros((len(features), max(width, 1)), dtype=np.float32)
        for place, (column, (mean, deviation)) in enumerate(self.numbers.items()):
            scaled = (signed_log(features[column]) - mean) / deviation
            rows[:, place] = np.nan_to_num(scaled.clip(-CLIP, CLIP))
        start = len(self.numbers)
        for column, values in self.categories.items():
            codes = values.get_indexer(features[column].astype("string"))
            known = np.flatnonzero(codes >= 0)
            rows[known, start + codes[known]] = 1
            start += len(values)
        return rows


def signed_log(column: pd.Series) -> FloatVector:
    """Counts and rates span ten orders of magnitude; their logarithms do not."""
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.sign(values) * np.log1p(np.abs(values))


def fit_encoding(features: pd.DataFrame) -> Encoding:
    """Scales and category lists from these rows; constant columns are left out."""
    numbers, categories = {}, {}
    for name, column in features.items():
        if pd.api.types.is_numeric_dtype(column):
            values = signed_log(column)
            values = values[np.isfinite(values)]
            if len(values) and values.min() < values.max():
                numbers[str(name)] = values.mean(), values.std()
        else:
            counts = column.astype("string").value_counts().sort_index()
            if column.nunique(dropna=False) > 1:
                categories[str(name)] = counts[counts > 1].nlargest(MAX_CATEGORIES).index
    return Encoding(numbers, categories)
