"""Nearest-neighbour graphs over rows, stored once for each unique row.

A row's duplicates are tied for nearness. Where only some of them fit among a row's K nearest,
each counts for the same fraction, so no result depends on the order of the table.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntMatrix, IntVector
from ncrt_core.features.neighbours import NeighbourIndex
from ncrt_core.schema.duplicates import unique_rows

SETTLED = 1e-4  # the largest change in a round at which propagation has converged


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """One line for each point asked about: the unique rows near it, nearest first."""

    unique_row: IntMatrix
    distance: FloatMatrix
    rows: IntMatrix  # how many copies of it there are, not counting the one asked about
    unique_count: int  # in the whole table

    def links(self, count: IntVector | int, scale: FloatVector | None = None) -> csr_array:
        """Points × unique rows: how much each copy counts among the point's `count` nearest.

        With `scale` (σ, one for each point), that is weighted by a Gaussian of the distance.
        """
        room = np.reshape(count, (-1, 1)) - (self.rows.cumsum(axis=1) - self.rows)
        point, place = np.nonzero((room > 0) & (self.rows > 0))
        weight = np.minimum(room[point, place] / self.rows[point, place], 1)
        if scale is not None:
            weight *= np.exp(-0.5 * (self.distance[point, place] / scale[point]) ** 2)
        return csr_array(
            (weight, (point, self.unique_row[point, place])), (len(room), self.unique_count)
        )


class UniqueRowGraph:
    """A table's unique rows in some feature space, each with `width` of its nearest."""

    def __init__(
        self, rows: FloatMatrix, embed: Callable[[FloatMatrix], FloatMatrix], width: int, seed: int
    ) -> None:
        unique = unique_rows(rows)
        self.of_row, self._embed = unique.of_row, embed
        self._sizes = np.bincount(self.of_row)
        every_row = np.arange(len(rows))
        self._members = csr_array((np.ones(len(rows)), (self.of_row, every_row)))
        self._index = NeighbourIndex(embed(rows[unique.first]), width, seed)
        others = self._index.among_themselves()
        unique_row = np.column_stack([np.arange(len(self._sizes)), others.rows])
        held = self._sizes[unique_row]
        held[:, 0] -= 1
        distance = np.pad(others.distance, [(0, 0), (1, 0)])
        self.neighbourhoods = Neighbourhoods(unique_row, distance, held, len(self._sizes))

    def around(self, rows: FloatMatrix) -> Neighbourhoods:
        """For rows that are not in the table."""
        near = self._index.nearest_to(self._embed(rows))
        return Neighbourhoods(near.rows, near.distance, self._sizes[near.rows], len(self._sizes))

    def totals(self, values: FloatMatrix) -> FloatMatrix:
        """A line for each row, summed to a line for each unique row."""
        return self._members @ values

    def gather(self, links: csr_array, values: FloatMatrix) -> FloatMatrix:
        """W·values: for each row, the weighted sum of its neighbours' lines, its own left out."""
        with_own = (links @ self.totals(values))[self.of_row]
        return np.maximum(with_own - links.diagonal()[self.of_row, None] * values, 0)

    def degrees(self, links: csr_array) -> FloatMatrix:
        """Each row's summed edge weight, as a column."""
        return self.gather(links, np.ones((len(self.of_row), 1)))


def undirected(links: csr_array) -> csr_array:
    """An edge joins two rows if either is among the other's neighbours."""
    return links.maximum(links.T).tocsr()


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
