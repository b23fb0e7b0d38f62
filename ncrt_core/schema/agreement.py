"""How closely two columns of classes follow each other."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import IntMatrix, IntVector

_ROWS_A_CLASS = 5  # with fewer, any column gives any other


@dataclass(frozen=True)
class Agreement:
    strength: float  # Cramér's V: 0 for unrelated columns, 1 where one gives the other
    is_real: bool  # whether that is more than chance would give
    nesting: float  # the share of rows whose second class is the usual one for their first
    explained: float  # λ: how much of the error in guessing the second the first takes away
    is_ample: bool  # there are rows enough for that to say something

    def explains(self, share: float) -> bool:
        return self.is_ample and self.explained >= share


def cross_counts(first: IntVector, second: IntVector, shape: tuple[int, int]) -> IntMatrix:
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def agreement(first: IntVector, second: IntVector) -> Agreement:
    """Being unlabelled counts as a class, since an unset detailed label often means benign."""
    counts = cross_counts(first + 1, second + 1, (first.max() + 2, second.max() + 2))
    labelled = counts[1:]
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    rows, columns = counts.shape
    if min(rows, columns) < 2:
        return Agreement(0, False, 0, 0, False)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(first)
    chi_squared = ((counts - expected) ** 2 / expected).sum()
    strength = float(np.sqrt(chi_squared / len(first) / (min(rows, columns) - 1)))
    passes_test = bool(chi_squared > 3 * (rows - 1) * (columns - 1) + 10)
    nesting = labelled.max(axis=1, initial=0).sum() / max(1, labelled.sum())
    errors = len(first) - counts.max(axis=1).sum()
    explained = 1 - errors / (len(first) - counts.sum(axis=0).max())
    return Agreement(
        strength,
        is_real=strength > 0.99 or passes_test,
        nesting=float(nesting),
        explained=float(explained),
        is_ample=passes_test and len(first) >= _ROWS_A_CLASS * rows,
    )
