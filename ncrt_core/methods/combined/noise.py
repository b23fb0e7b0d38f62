"""A model of how labels go wrong: at a steady rate everywhere, and faster near other classes."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.features.propagation import as_shares

HEDGE = 0.5  # the chance of true overlap where half of the labels seem to have slipped


@dataclass(frozen=True, eq=False)
class Noise:
    matrix: FloatMatrix  # T = P(given label | true class), true classes running down
    drift: float  # up to this share of a place's labels may have slipped to a nearby class

    def undo(self, label_shares: FloatMatrix) -> FloatMatrix:
        """The shares of the true classes that, through T, give these shares of labels."""
        return as_shares((label_shares @ np.linalg.pinv(self.matrix)).clip(0))

    def likelihood(self, labels: IntVector, around: FloatMatrix) -> FloatMatrix:
        """P(each row's label | each true class), given the label shares around the row."""
        steady = self.matrix.T[labels]
        if not self.drift:
            return steady
        rows, (nearby, slipping) = np.arange(len(labels)), self._slipping(around)
        slipped = nearby[rows, labels, None] / (1 - nearby)
        slipped[rows, labels] = 0
        return (1 - slipping) * steady + slipping * slipped

    def hedge(self, shares: FloatMatrix, around: FloatMatrix) -> FloatMatrix:
        """Where nearly half of the labels seem to have slipped, classes may truly overlap."""
        nearby, slipping = self._slipping(around)
        return shares + HEDGE * (2 * slipping) ** 4 * (nearby - shares)

    def _slipping(self, around: FloatMatrix) -> tuple[FloatMatrix, FloatMatrix]:
        """The mix of labels that steady noise leaves unexplained, and how much of it is drift."""
        nearby = as_shares(self.undo(around) + 1e-3)
        return nearby, np.minimum(self.drift, 1 - nearby.max(axis=1, keepdims=True))
