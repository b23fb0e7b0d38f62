"""Identical rows, of which flow tables are full."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.schema.labelled_table import LabelledTable


@dataclass(frozen=True, eq=False)
class UniqueRows:
    first: IntVector  # for each set of identical rows, its first row
    of_row: IntVector  # for each row, its set


def unique_rows(rows: FloatMatrix | pd.DataFrame) -> UniqueRows:
    """Sets are numbered in order of first appearance."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(rows, copy=False), index=False)
    of_row, _ = pd.factorize(hashes)
    return UniqueRows(np.unique(of_row, return_index=True)[1], of_row)


@lru_cache(maxsize=1)
def unique_row_ids(data: LabelledTable) -> IntVector:
    """For each row, its set of rows with the same features."""
    return unique_rows(data.features).of_row


def held_out_duplicates(data: LabelledTable) -> BoolVector:
    """Held-out rows whose features equal a training row's."""
    if not data.held_out.any():
        return np.zeros_like(data.held_out)
    sets = unique_row_ids(data)
    return data.held_out & np.isin(sets, sets[~data.held_out])
