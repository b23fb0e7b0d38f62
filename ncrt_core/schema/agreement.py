"""How closely two columns of classes follow each other."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import IntMatrix, IntVector


@dataclass(frozen=True)
class Agreement:
    strength: float  # Cramér's V: 0 for unrelated columns, 1 where one gives the other
    is_real: bool  # whether that is more than chance would give
    nesting: float  # the share of rows whose second class is the usual one for their first


def cross_counts(first: IntVector, second: IntVector, shape: tuple[int, int]) -> IntMatrix:
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def agreement(first: IntVector, second: IntVector) -> Agreement:
    """Being unlabelled counts as a class, since an unset detailed label often means benign."""
    counts = cross_counts(first + 1, second + 1, (first.max() + 2, second.max() + 2))
    labelled = counts[1:]
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    rows, columns = counts.shape
    if min(rows, columns) < 2:
        return Agreement(0, False, 0)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(first)
    chi_squared = ((counts - expected) ** 2 / expected).sum()
    strength = float(np.sqrt(chi_squared / len(first) / (min(rows, columns) - 1)))
    is_real = strength > 0.99 or chi_squared > 3 * (rows - 1) * (columns - 1) + 10
    nesting = labelled.max(axis=1, initial=0).sum() / max(1, labelled.sum())
    return Agreement(strength, bool(is_real), float(nesting))
