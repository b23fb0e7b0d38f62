"""Columns as ranks, on which the trees are grown.

An extra tree cuts at a random point between a column's extremes. On ranks, its cuts fall where
the rows are, and often part one common value, such as a port or a window size, from the next.
"""

import numpy as np

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector


class Ranks:
    def __init__(self, points: FloatMatrix) -> None:
        self.points = points
        self.ranked = np.empty_like(points)  # from 0 to 1; tied values share their middle rank
        ranks, values = [], []
        for column, cells in enumerate(points.T):
            distinct, place, counts = np.unique(cells, return_inverse=True, return_counts=True)
            middle = ((counts.cumsum() - counts / 2) / len(points)).astype(points.dtype)
            self.ranked[:, column] = middle[place]
            # Columns are laid end to end, so that one interpolation serves them all.
            ranks.append(column + middle.astype(float))
            values.append(distinct)
        self._ranks, self._values = np.concatenate(ranks), np.concatenate(values, dtype=float)

    def values_at(self, columns: IntVector, ranks: FloatVector) -> FloatVector:
        return np.interp(columns + ranks, self._ranks, self._values)
