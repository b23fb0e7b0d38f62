"""How labels go wrong, as a transition matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ncrt_core.arrays import FloatMatrix, as_shares


@dataclass(frozen=True, eq=False)
class Noise:
    matrix: FloatMatrix  # T = P(given label | true class), true classes running down

    def undo(self, label_shares: FloatMatrix) -> FloatMatrix:
        """The shares of the true classes that, through T, give these shares of labels."""
        return as_shares((label_shares @ self._inverse).clip(0))

    @cached_property
    def _inverse(self) -> FloatMatrix:
        return np.linalg.pinv(self.matrix)
