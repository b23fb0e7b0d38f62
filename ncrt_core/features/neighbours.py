"""Nearest neighbours by Euclidean distance. Scans, maps and reviews all search through here."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from ncrt_core.arrays import FloatMatrix, IntMatrix, IntVector, batches, in_threads

EXACT_LIMIT = 60_000  # below this, exact search ends before pynndescent has compiled
ROUGH_FROM = 12_000
ROUNDING = 1e-5  # a shorter distance is that of identical rows
PAIRS = 2_000_000  # whose distances are held at once
CELL = 300  # points to each evenly drawn centre
OVERLAP = 8  # a point belongs to the cells of this many centres


class Neighbours(NamedTuple):
    """One line for each point asked about, nearest first."""

    distance: FloatMatrix
    rows: IntMatrix


def nearest(
    asked: FloatMatrix, among: FloatMatrix, count: int, dtype: type = np.float64
) -> Neighbours:
    """Exact, for a search so small that building an index would take longer."""
    asked, among = np.asarray(asked, dtype), np.asarray(among, dtype)
    lengths = np.einsum("ij,ij->i", among, among)
    distance: FloatMatrix = np.empty((len(asked), count), dtype)
    rows = np.empty((len(asked), count), dtype=int)
    for batch in batches(len(asked), 1 + PAIRS // len(among)):
        gaps = asked[batch] @ (-2 * among.T)
        gaps += lengths
        best = gaps.argmin(axis=1)[:, None] if count == 1 else gaps.argpartition(count - 1)
        gaps = np.take_along_axis(gaps, best[:, :count], axis=1)
        order = gaps.argsort(axis=1)
        rows[batch] = np.take_along_axis(best, order, axis=1)
        distance[batch] = np.take_along_axis(gaps, order, axis=1)
    distance += np.einsum("ij,ij->i", asked, asked)[:, None]
    return Neighbours(np.sqrt(distance.clip(0)), rows)


class NeighbourIndex:
    """Finds `count` neighbours among `points`, or as many as there are.

    It is exact up to `exact_limit` points. Beyond that it is pynndescent's, or with `by_cells` a
    rougher search that has nothing to compile.
    """

    def __init__(
        self,
        points: FloatMatrix,
        count: int,
        seed: int,
        exact_limit: int = EXACT_LIMIT,
        *,
        by_cells: bool = False,
    ) -> None:
        self.count, self._points = min(count, len(points) - 1), points
        self._has_graph = len(points) > exact_limit and not by_cells
        if len(points) <= exact_limit:
            self._search = _exact_index(points)
        elif by_cells:
            self._search = _CellIndex(points, self.count + 1, seed)
        else:
            from pynndescent import NNDescent

            # Its recall falls off in graphs of fewer than about 30 neighbours.
            self._search = NNDescent(points, n_neighbors=max(self.count + 1, 30), random_state=seed)

    def among_themselves(self) -> Neighbours:
        """For each indexed point, its neighbours with itself left out."""
        if self._has_graph:
            rows, distance = (part[:, : self.count + 1] for part in self._search.neighbor_graph)
        else:
            distance, rows = self._search.kneighbors(self._points, self.count + 1)
        other = rows != np.arange(len(rows))[:, None]
        other[other.all(axis=1), -1] = False  # its duplicates crowded the point itself out
        distance, rows = (part[other].reshape(len(rows), self.count) for part in (distance, rows))
        return Neighbours(distance * (distance > ROUNDING), rows)

    def nearest_to(self, points: FloatMatrix) -> Neighbours:
        """For points that are not in the index."""
        if self._has_graph:
            rows, distance = self._search.query(points, k=self.count)
        else:
            distance, rows = self._search.kneighbors(points, max(self.count, 1))
        return Neighbours(distance * (distance > ROUNDING), rows)


def rough_index(points: FloatMatrix, count: int, seed: int) -> NeighbourIndex:
    """For uses that can spare a few neighbours, and cannot wait for pynndescent to compile."""
    return NeighbourIndex(points, count, seed, ROUGH_FROM, by_cells=True)


def _exact_index(points: FloatMatrix) -> Any:
    from sklearn.neighbors import NearestNeighbors  # slow to load, and reviewing needs no index

    return NearestNeighbors(algorithm="brute").fit(points)


class _CellIndex:
    """An inverted file: a point's neighbours are sought in the cell of its nearest centre."""

    def __init__(self, points: FloatMatrix, count: int, seed: int) -> None:
        # Centres are drawn evenly, to keep cells small, and again where that leaves points far off.
        rng, drawn = np.random.default_rng(seed), max(len(points) // CELL, OVERLAP)
        even = points[rng.choice(len(points), drawn, replace=False)]
        gap = _exact_index(even).kneighbors(points, 1)[0][:, 0]
        far = np.argsort(gap**2 / rng.exponential(size=len(points)))[-drawn:]
        centres = np.unique(np.vstack([even, points[far]]), axis=0)
        self._points, self._centres = points, _exact_index(centres)
        joined = self._centres.kneighbors(points, min(OVERLAP, len(centres)), False)
        # However few points chose it, a cell holds enough to answer with.
        own = _exact_index(points).kneighbors(centres, count, False)
        self._members = _lists(joined, len(centres)).T.tocsr() + _lists(own, len(points))

    def kneighbors(self, asked: FloatMatrix, count: int) -> Neighbours:
        distance, rows = np.empty((len(asked), count)), np.empty((len(asked), count), dtype=int)
        cell = pd.Series(self._centres.kneighbors(asked, 1, False)[:, 0])
        cells: list[tuple[int, IntVector]] = list(cell.groupby(cell).indices.items())

        def search(batch: slice) -> None:
            for number, askers in cells[batch]:
                members = self._members.indices[slice(*self._members.indptr[number : number + 2])]
                distance[askers], found = nearest(asked[askers], self._points[members], count)
                rows[askers] = members[found]

        with threadpool_limits(1):
            in_threads(search, batches(len(cells), 20))
        return Neighbours(distance, rows)


def _lists(entries: IntMatrix, width: int) -> csr_array:
    lines = np.arange(0, entries.size + 1, entries.shape[1])
    return csr_array((np.ones(entries.size, bool), entries.ravel(), lines), (len(entries), width))
