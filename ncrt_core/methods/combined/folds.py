"""Identical rows, dealt into a few bundles that stand for them in every later step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.schema.duplicates import find_twins

# More than one, so that a bundle can be left out and still hear from its twins.
BUNDLES_A_SET = 8


@dataclass(frozen=True, eq=False)
class Bundles:
    points: FloatMatrix
    votes: FloatMatrix  # bundles × classes; n rows cast √n votes, so no flood drowns the rest
    certain: BoolVector  # its rows were decided by an analyst
    of_row: IntVector
    kind_of_row: IntVector  # the same for rows that are alike in features and label

    def spread(self, values: FloatMatrix) -> FloatMatrix:
        """A line for each row from a line for each bundle, the same for rows of one kind."""
        by_kind = pd.DataFrame(values[self.of_row]).groupby(self.kind_of_row)
        return by_kind.transform("mean").to_numpy()


def bundle(
    rows: FloatMatrix,
    labels: IntVector,
    certain: BoolVector,
    classes: int,
    rng: np.random.Generator,
) -> Bundles:
    """Rows are dealt in random order, since files are often sorted by label."""
    twin_set = 2 * find_twins(rows).of_row + certain
    shuffled = pd.Series(twin_set).sample(frac=1, random_state=rng)
    turn = shuffled.groupby(shuffled).cumcount().sort_index().to_numpy() % BUNDLES_A_SET
    _, first, of_row = np.unique(
        twin_set * BUNDLES_A_SET + turn, return_index=True, return_inverse=True
    )
    votes = count_votes(of_row, labels, classes)
    return Bundles(rows[first], votes, certain[first], of_row, twin_set * classes + labels)


def count_votes(bundle_of_row: IntVector, labels: IntVector, classes: int) -> FloatMatrix:
    counts = np.zeros((bundle_of_row.max() + 1, classes))
    np.add.at(counts, (bundle_of_row, labels), 1)
    return counts / np.sqrt(counts.sum(axis=1, keepdims=True))
