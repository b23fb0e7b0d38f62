"""Identical rows, dealt into a few bundles that stand for them in every later step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.features.twins import find_twins

# More than one, so that a bundle can be left out and still hear from its twins.
BUNDLES_A_SET = 8


@dataclass(frozen=True, eq=False)
class Bundles:
    points: FloatMatrix
    counts: FloatMatrix  # bundles × classes: how many of its rows carry each label
    of_row: IntVector

    @property
    def shares(self) -> FloatMatrix:
        return self.counts / self.counts.sum(axis=1, keepdims=True)


def bundle(rows: FloatMatrix, labels: IntVector, classes: int, rng: np.random.Generator) -> Bundles:
    """Dealt in random order, since files are often sorted by label."""
    twin_set = find_twins(rows).of_row
    shuffled = pd.Series(twin_set).sample(frac=1, random_state=rng)
    turn = shuffled.groupby(shuffled).cumcount().sort_index().to_numpy() % BUNDLES_A_SET
    _, first, of_row = np.unique(
        twin_set * BUNDLES_A_SET + turn, return_index=True, return_inverse=True
    )
    counts = np.zeros((len(first), classes), dtype=np.float32)
    np.add.at(counts, (of_row, labels), 1)
    return Bundles(rows[first], counts, of_row)
