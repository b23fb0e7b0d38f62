"""Labels as class shares, and their spread over a graph."""

from collections.abc import Callable

import numpy as np

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector

SETTLED = 1e-4  # the largest change in a round at which propagation has converged


def one_hot(labels: IntVector, classes: int) -> FloatMatrix:
    """A row with no label gets a line of zeros, and so casts no vote."""
    return (labels[:, None] == np.arange(classes)).astype(np.float64)


def as_shares(votes: FloatMatrix) -> FloatMatrix:
    """Lines that sum to 1; even where there is no vote."""
    total = votes.sum(axis=1, keepdims=True)
    even = np.full(votes.shape, 1 / votes.shape[1])
    return np.divide(votes, total, out=even, where=total > 0)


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
