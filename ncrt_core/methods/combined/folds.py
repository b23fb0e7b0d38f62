"""Identical rows, dealt into a few folds that stand for them in every later step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.schema.duplicates import unique_rows

# More than one, so that with one fold left out, its duplicates in the others still vote.
FOLDS = 8


@dataclass(frozen=True, eq=False)
class Folds:
    points: FloatMatrix
    votes: FloatMatrix  # folds × classes; n rows cast √n votes, so no flood drowns the rest
    certain: BoolVector  # its rows were decided by an analyst
    of_row: IntVector
    kind_of_row: IntVector  # the same for rows that are alike in features and label

    def spread(self, values: FloatMatrix) -> FloatMatrix:
        """A line for each row from a line for each fold, the same for rows of one kind."""
        by_kind = pd.DataFrame(values[self.of_row]).groupby(self.kind_of_row)
        return by_kind.transform("mean").to_numpy()


def deal_into_folds(
    rows: FloatMatrix,
    labels: IntVector,
    certain: BoolVector,
    classes: int,
    rng: np.random.Generator,
) -> Folds:
    """Rows are dealt in random order, since files are often sorted by label."""
    unique_row = 2 * unique_rows(rows).of_row + certain
    shuffled = pd.Series(unique_row).sample(frac=1, random_state=rng)
    turn = shuffled.groupby(shuffled).cumcount().sort_index().to_numpy() % FOLDS
    _, first, of_row = np.unique(unique_row * FOLDS + turn, return_index=True, return_inverse=True)
    votes = count_votes(of_row, labels, classes)
    return Folds(rows[first], votes, certain[first], of_row, unique_row * classes + labels)


def count_votes(fold_of_row: IntVector, labels: IntVector, classes: int) -> FloatMatrix:
    counts = np.zeros((fold_of_row.max() + 1, classes))
    np.add.at(counts, (fold_of_row, labels), 1)
    return counts / np.sqrt(counts.sum(axis=1, keepdims=True))
