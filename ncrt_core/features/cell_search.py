"""Approximate neighbours with nothing to compile: an exact search within overlapping cells."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

from ncrt_core.arrays import FloatMatrix, IntMatrix, IntVector
from ncrt_core.features.exact_search import nearest

CELL = 300  # points to each evenly drawn centre
OVERLAP = 8  # a point belongs to the cells of this many centres


class CellSearch:
    """A point's neighbours are sought in the cell of its nearest centre."""

    def __init__(self, points: FloatMatrix, count: int, seed: int) -> None:
        self._points = points
        centres = _centres(points, np.random.default_rng(seed))
        self._centres = NearestNeighbors(algorithm="brute").fit(centres)
        joined = self._centres.kneighbors(points, min(OVERLAP, len(centres)), False)
        # However few points chose it, a cell holds enough to answer with.
        own = NearestNeighbors(algorithm="brute").fit(points).kneighbors(centres, count, False)
        self._members = _lists(joined, len(centres)).T.tocsr() + _lists(own, len(points))

    def kneighbors(self, asked: FloatMatrix, count: int) -> tuple[FloatMatrix, IntMatrix]:
        distance, index = np.empty((len(asked), count)), np.empty((len(asked), count), dtype=int)
        cell = pd.Series(self._centres.kneighbors(asked, 1, False)[:, 0])

        def search(cells: list[tuple[int, IntVector]]) -> None:
            for number, askers in cells:
                members = self._members.indices[slice(*self._members.indptr[number : number + 2])]
                distance[askers], found = nearest(asked[askers], self._points[members], count)
                index[askers] = members[found]

        cells = list(cell.groupby(cell).indices.items())
        with threadpool_limits(1):
            Parallel(n_jobs=-1, prefer="threads")(
                delayed(search)(cells[batch]) for batch in gen_batches(len(cells), 20)
            )
        return distance, index


def _centres(points: FloatMatrix, rng: np.random.Generator) -> FloatMatrix:
    """Drawn evenly, to keep cells small; and as many again where those leave points far away."""
    count = max(len(points) // CELL, OVERLAP)
    even = points[rng.choice(len(points), count, replace=False)]
    gap = NearestNeighbors(algorithm="brute").fit(even).kneighbors(points, 1)[0][:, 0]
    far = np.argsort(gap**2 / rng.exponential(size=len(points)))[-count:]
    return np.unique(np.vstack([even, points[far]]), axis=0)


def _lists(entries: IntMatrix, width: int) -> csr_array:
    lines = np.arange(0, entries.size + 1, entries.shape[1])
    return csr_array((np.ones(entries.size, bool), entries.ravel(), lines), (len(entries), width))
