"""An analyst's decisions, carried to the rows around them.

Rows mislabelled as a block vouch for each other, and a few corrected ones would be outvoted. So
each row takes a random walk among its neighbours, and heeds the first decision that it meets. One
decision in a crowd is seldom met; ten in a block are met from all over it.
"""

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import FloatMatrix
from ncrt_core.features.neighbours import Neighbours
from ncrt_core.features.propagation import as_shares, propagate
from ncrt_core.methods.combined.bundles import Bundles

CHOICES = 15  # neighbours that a step can go to
STEPS = 100


class Precedents:
    def __init__(self, bundles: Bundles, near: Neighbours, shares: FloatMatrix) -> None:
        # A decision that the evidence foresaw has nothing to add.
        decided = bundles.certain[:, None] * as_shares(bundles.votes)
        self._met: FloatMatrix = decided * (1 - shares) ** 2
        if bundles.certain.any():
            self._met = propagate(self._walk(near).dot, self._met, bundles.certain, STEPS)

    def heard(self, near: Neighbours) -> FloatMatrix:
        """For each class, the chance that a walk meets an unforeseen decision for it."""
        return self._walk(near) @ self._met

    def _walk(self, near: Neighbours) -> csr_array:
        index = near.index[:, :CHOICES]
        rows, choices = index.shape
        return csr_array(
            (np.full(index.size, 1 / choices), index.ravel(), choices * np.arange(rows + 1)),
            shape=(rows, len(self._met)),
        )


def heed(shares: FloatMatrix, heard: FloatMatrix) -> FloatMatrix:
    return shares * (1 - heard.sum(axis=1, keepdims=True)) + heard
