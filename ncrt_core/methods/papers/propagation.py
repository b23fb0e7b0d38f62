"""Label propagation over a graph."""

from collections.abc import Callable

import numpy as np

from ncrt_core.arrays import BoolVector, FloatMatrix

SETTLED = 1e-4  # the largest change in a round at which propagation has converged


def propagate(
    step: Callable[[FloatMatrix], FloatMatrix], start: FloatMatrix, clamped: BoolVector, rounds: int
) -> FloatMatrix:
    """F ← step(F), with the clamped rows put back after each round."""
    soft = start
    for _ in range(rounds):
        before, soft = soft, np.where(clamped[:, None], start, step(soft))
        if np.abs(soft - before).max() < SETTLED:
            break
    return soft
