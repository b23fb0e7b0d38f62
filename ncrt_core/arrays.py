"""The array shapes that cross module boundaries, and the few operations that all layers use."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

FloatVector = NDArray[np.floating[Any]]
FloatMatrix = NDArray[np.floating[Any]]
IntVector = NDArray[np.integer[Any]]
IntMatrix = NDArray[np.integer[Any]]
BoolVector = NDArray[np.bool_]

Result = TypeVar("Result")

UNLABELLED = -1  # the class code of a row with no label


def spell(names: Iterable[object], codes: IntVector, unlabelled: object = "") -> np.ndarray:
    """Class codes as their names."""
    return np.array([*names, unlabelled], dtype=object)[codes]


def one_hot(labels: IntVector, classes: int) -> FloatMatrix:
    """A row with no label gets a line of zeros, and so casts no vote."""
    return (labels[:, None] == np.arange(classes)).astype(np.float64)


def normalise(votes: FloatMatrix) -> FloatMatrix:
    """Lines that sum to 1; even where there is no vote."""
    total = votes.sum(axis=1, keepdims=True)
    even = np.full(votes.shape, 1 / max(1, votes.shape[1]))
    return np.divide(votes, total, out=even, where=total > 0)


def batches(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def in_threads(work: Callable[[Any], Result], items: Sequence[Any]) -> list[Result]:
    from joblib import Parallel, delayed  # here, since every command imports this module

    return Parallel(n_jobs=-1, prefer="threads")(delayed(work)(item) for item in items)
