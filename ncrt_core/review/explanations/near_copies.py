"""Columns that measure one quantity, as flow tools write it under several names."""

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import is_numeric

SAMPLE = 3_000
ALIKE = 0.85  # rank correlation; in CIC-IDS2017, total and mean payload have 0.88


def near_copies(features: pd.DataFrame, rows: IntVector) -> np.ndarray:
    """For each pair of columns, whether they put those rows in much the same order."""
    sample = features.iloc[rows[:: 1 + len(rows) // SAMPLE]]
    ranks = pd.DataFrame({name: _ranks(column) for name, column in sample.items()})
    alike = ranks.corr().abs().to_numpy() >= ALIKE
    # Apart from flows of one packet, where it is 0, the sum of the gaps is the duration.
    nonzero = ranks.mask(sample.isin([0]).to_numpy(dtype=bool))
    alike |= nonzero.corr(min_periods=len(sample) // 4).abs().to_numpy() >= ALIKE
    return alike | np.eye(features.shape[1], dtype=bool)


def _ranks(column: pd.Series) -> np.ndarray:
    """Categories are ranked as they first appear, so two spellings of one column agree."""
    values = column if is_numeric(column) else pd.Series(pd.factorize(column)[0])
    return values.rank(na_option="top").to_numpy(dtype=np.float64)
