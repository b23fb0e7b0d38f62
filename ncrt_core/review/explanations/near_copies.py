"""Columns that measure one quantity, as flow tools write it under several names."""

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import is_numeric

SAMPLE = 3_000
ALIKE = 0.85  # rank correlation; in CIC-IDS2017, total and mean payload have 0.88
FEWEST_ZEROS, NEARLY_ALWAYS = 20, 0.99


def near_copies(features: pd.DataFrame, rows: IntVector) -> np.ndarray:
    """For each pair of columns, whether they put those rows in much the same order."""
    sample = _sample(features, rows)
    ranks = pd.DataFrame({name: _ranks(column) for name, column in sample.items()})
    alike = ranks.corr().abs().to_numpy() >= ALIKE
    # Apart from flows of one packet, where it is 0, the sum of the gaps is the duration.
    nonzero = ranks.mask(are_zero(sample))
    alike |= nonzero.corr(min_periods=len(sample) // 4).abs().to_numpy() >= ALIKE
    return alike | np.eye(features.shape[1], dtype=bool)


def zero_with(features: pd.DataFrame, rows: IntVector) -> np.ndarray:
    """Whether a column (across) is 0 wherever another (down) is, as a mean is with its total."""
    zeros = are_zero(_sample(features, rows)).astype(np.float32)
    count = zeros.sum(axis=0)[:, None]
    return (zeros.T @ zeros >= NEARLY_ALWAYS * count) & (count >= FEWEST_ZEROS)


def are_zero(frame: pd.DataFrame) -> np.ndarray:
    return frame.isin([0]).to_numpy(dtype=bool)


def _sample(features: pd.DataFrame, rows: IntVector) -> pd.DataFrame:
    return features.iloc[rows[:: 1 + len(rows) // SAMPLE]]


def _ranks(column: pd.Series) -> np.ndarray:
    """Categories are ranked as they first appear, so two spellings of one column agree."""
    values = column if is_numeric(column) else pd.Series(pd.factorize(column)[0])
    return values.rank(na_option="top").to_numpy(dtype=np.float64)
