"""Nearest neighbours by Euclidean distance: exact for small tables, approximate for large."""

from dataclasses import dataclass

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ncrt_core.arrays import FloatMatrix, IntMatrix
from ncrt_core.features.cell_search import CellSearch

EXACT_LIMIT = 60_000  # below this, exact search ends before pynndescent has compiled
ROUGH_FROM = 12_000
ROUNDING = 1e-5  # a shorter distance is that of identical rows


@dataclass(frozen=True, eq=False)
class Neighbours:
    """One line for each point asked about, nearest first."""

    index: IntMatrix
    distance: FloatMatrix


class NeighbourIndex:
    """Finds `count` neighbours among `points`, or as many as there are."""

    def __init__(
        self,
        points: FloatMatrix,
        count: int,
        seed: int,
        exact_limit: int = EXACT_LIMIT,
        *,
        by_cells: bool = False,
    ) -> None:
        self.count = min(count, len(points) - 1)
        self._points = points
        self._has_graph = len(points) > exact_limit and not by_cells
        if len(points) <= exact_limit:
            self._search = NearestNeighbors(algorithm="brute").fit(points)
        elif by_cells:
            self._search = CellSearch(points, self.count + 1, seed)
        else:
            from pynndescent import NNDescent

            # Its recall falls off in graphs of fewer than about 30 neighbours.
            self._search = NNDescent(points, n_neighbors=max(self.count + 1, 30), random_state=seed)

    def among_themselves(self) -> Neighbours:
        """For each indexed point, its neighbours with itself left out."""
        if self._has_graph:
            index, distance = (part[:, : self.count + 1] for part in self._search.neighbor_graph)
        else:
            distance, index = self._search.kneighbors(self._points, self.count + 1)
        other = index != np.arange(len(index))[:, None]
        other[other.all(axis=1), -1] = False  # its twins crowded the point itself out
        shape = len(index), self.count
        return _found(index[other].reshape(shape), distance[other].reshape(shape))

    def nearest_to(self, points: FloatMatrix) -> Neighbours:
        """For points that are not in the index."""
        if self._has_graph:
            index, distance = self._search.query(points, k=self.count)
        else:
            distance, index = self._search.kneighbors(points, max(self.count, 1))
        return _found(index, distance)


def rough_index(points: FloatMatrix, count: int, seed: int) -> NeighbourIndex:
    """For uses that can spare a few neighbours, and cannot wait for pynndescent to compile."""
    return NeighbourIndex(points, count, seed, ROUGH_FROM, by_cells=True)


def _found(index: IntMatrix, distance: FloatMatrix) -> Neighbours:
    return Neighbours(index, distance * (distance > ROUNDING))
