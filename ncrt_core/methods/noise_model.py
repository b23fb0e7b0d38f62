"""How labels go wrong, as a transition matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntMatrix, IntVector, normalise, spell


@dataclass(frozen=True, eq=False)
class NoiseModel:
    matrix: FloatMatrix  # T = P(given label | true class), true classes running down

    @classmethod
    def from_counts(cls, counts: FloatMatrix | IntMatrix) -> "NoiseModel":
        """From the rows of each true class (down) that have each label (across)."""
        return cls(normalise(counts + np.diag(counts.sum(axis=1) == 0).astype(float)))

    def likelihood(self, labels: IntVector) -> FloatMatrix:
        """Rows × classes: P(the row's label | class), and 1 for a row that has none."""
        return np.vstack([self.matrix.T, np.ones(len(self.matrix))])[labels]

    def undo(self, label_frequencies: FloatMatrix) -> FloatMatrix:
        """The class probabilities that, through T, give these frequencies of labels."""
        return normalise((label_frequencies @ self._inverse).clip(0))

    def to_frame(self, names: Sequence[str], rows: IntVector) -> pd.DataFrame:
        """For the classes of those `rows`, the largest first."""
        order = pd.Series(rows[rows != UNLABELLED]).value_counts().index.to_numpy()
        shown = spell(names, order)
        return pd.DataFrame(self.matrix[np.ix_(order, order)], shown, shown)

    @cached_property
    def _inverse(self) -> FloatMatrix:
        return np.linalg.pinv(self.matrix)


def expected_counts(probabilities: FloatMatrix, labels: IntVector) -> FloatMatrix:
    """For `NoiseModel.from_counts`, where the true classes are only probable."""
    classes = range(probabilities.shape[1])
    return np.stack([probabilities[labels == label].sum(axis=0) for label in classes], axis=1)
