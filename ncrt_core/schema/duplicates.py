"""Identical rows, of which flow tables are full."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.schema.labelled_table import LabelledTable


@dataclass(frozen=True, eq=False)
class Twins:
    first: IntVector  # for each set of identical rows, its first row
    of_row: IntVector  # for each row, its set


def find_twins(rows: FloatMatrix | pd.DataFrame) -> Twins:
    """Sets are numbered in order of first appearance."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(rows, copy=False), index=False)
    of_row, _ = pd.factorize(hashes)
    return Twins(np.unique(of_row, return_index=True)[1], of_row)


@lru_cache(maxsize=1)
def twin_sets(data: LabelledTable) -> IntVector:
    """For each row, its set of rows with the same features."""
    return find_twins(data.features).of_row


def held_out_twins(data: LabelledTable) -> BoolVector:
    """Held-out rows whose features equal a training row's."""
    if not data.held_out.any():
        return np.zeros_like(data.held_out)
    sets = twin_sets(data)
    return data.held_out & np.isin(sets, sets[~data.held_out])
