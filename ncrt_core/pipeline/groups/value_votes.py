"""What a row's values say about its class, one column at a time.

The rows of a mislabelled block are each other's neighbours, so no neighbourhood doubts them. But
they still carry the port, window size or packet length of the tool that made them, and those
values are rare in the class that they were given and common in their own.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector, batches, normalise, one_hot

COUNTED = 100_000  # rows that the values are counted in
MEASURED = 3_000  # rows that scales and axes are taken from
BATCH = 20_000

RANGES = 24  # quantile ranges of a column, for the values that seldom repeat
REPEATS = 25  # a value met this often has a bin to itself
CLASS_PRIOR = 20  # rows added to each class, so that a tiny one cannot claim a value by chance
RATE_PRIOR = 3e-4
SHARPNESS = 8  # the power of a share: a few telling columns outvote many that say little
OWN_LABEL_ODDS = 5.0  # for a row's label, where its values speak as much for another

VALUE_WEIGHT = 1.5  # in a row's place, of its values' class shares against its features
SKETCH, DIMENSIONS = 256, 64


class Reading(NamedTuple):
    """Rows lie close when their features do and the same classes use their values."""

    places: FloatMatrix  # the whole table's variance is about 1
    doubt: FloatVector  # how likely a row's values make it that its label is wrong
    rival: IntVector  # the other class that they speak for most


class ValueVotes:
    """Learns which classes use each value. Each row counts for its `trust`, from 0 to 1."""

    def __init__(
        self, rows: FloatMatrix, labels: IntVector, trust: FloatVector, classes: int, seed: int
    ) -> None:
        rng = np.random.default_rng(seed)
        sample = rng.permutation(len(rows))[:COUNTED]
        rows, members = rows[sample], one_hot(labels[sample], classes) * trust[sample, None]
        self._edges = [bin_edges(column) for column in rows.T]
        self._starts = np.cumsum([0] + [len(edges) + 1 for edges in self._edges])
        counts, sizes = self._bins(rows).T @ members, members.sum(axis=0) + CLASS_PRIOR
        self._votes = normalise(counts / sizes + RATE_PRIOR) ** SHARPNESS
        # The root keeps the values of small classes from dominating the distance.
        shares = normalise(counts / np.sqrt(sizes) + RATE_PRIOR)
        self._feature_axes, self._value_axes = self._axes(rows[:MEASURED], shares, rng)

    def read(self, rows: FloatMatrix, labels: IntVector) -> Reading:
        places = np.empty((len(rows), DIMENSIONS), dtype=np.float32)
        doubt, rival = np.empty(len(rows)), np.empty(len(rows), dtype=np.int32)
        for batch in batches(len(rows), BATCH):
            bins = self._bins(rows[batch])
            places[batch] = rows[batch] @ self._feature_axes + bins @ self._value_axes
            votes = bins @ self._votes
            own = one_hot(labels[batch], votes.shape[1]).astype(bool)
            others = np.where(own, 0, votes)
            rival[batch], most = others.argmax(axis=1), others.max(axis=1)
            doubt[batch] = most / (most + OWN_LABEL_ODDS * votes[own])
        return Reading(places, doubt, rival)

    def _bins(self, rows: FloatMatrix) -> csr_array:
        """Rows × bins, with a one for the bin that each of a row's values falls in."""
        found = [
            np.searchsorted(edges, column, side="right")
            for edges, column in zip(self._edges, rows.T, strict=True)
        ]
        bins = (np.column_stack(found) + self._starts[:-1]).ravel()
        lines = np.arange(0, len(bins) + 1, rows.shape[1])
        shape = len(rows), self._starts[-1]
        return csr_array((np.ones(len(bins), dtype=np.float32), bins, lines), shape)

    def _axes(
        self, rows: FloatMatrix, shares: FloatMatrix, rng: np.random.Generator
    ) -> tuple[FloatMatrix, FloatMatrix]:
        """Principal axes of the features and of every column's class shares, taken together.

        Those are columns × classes coordinates, so a random projection stands in for them.
        """
        by_column = zip(np.split(shares, self._starts[1:-1]), distinctness(rows), strict=True)
        values = np.vstack(
            [
                part @ rng.normal(scale=np.sqrt(weight), size=(part.shape[1], SKETCH))
                for part, weight in by_column
            ]
        ).astype(np.float32)
        features = rng.standard_normal((rows.shape[1], SKETCH), dtype=np.float32)
        bins, whole = self._bins(rows), np.hypot(1, VALUE_WEIGHT)
        features /= whole * spread(rows @ features)
        values /= whole * spread(bins @ values) / VALUE_WEIGHT
        sketch = rows @ features + bins @ values
        sketch -= sketch.mean(axis=0)
        principal = np.linalg.eigh(sketch.T @ sketch).eigenvectors[:, -DIMENSIONS:]
        return features @ principal, values @ principal


def bin_edges(column: FloatVector) -> FloatVector:
    """Quantiles, and an edge on either side of each value that repeats."""
    ordered = np.sort(column)
    values, counts = np.unique(ordered, return_counts=True)
    repeated = values[counts >= REPEATS]
    quantiles = ordered[np.arange(1, RANGES) * len(column) // RANGES]
    return np.unique(np.concatenate([quantiles, repeated, np.nextafter(repeated, np.inf)]))


def distinctness(rows: FloatMatrix) -> FloatVector:
    """1 for a column like no other, 1/k for each of k copies: flow tables repeat themselves."""
    centred = rows - rows.mean(axis=0)
    unit = centred / np.linalg.norm(centred, axis=0).clip(1e-6)
    return 1 / ((unit.T @ unit) ** 2).sum(axis=1).clip(1)


def spread(points: FloatMatrix) -> float:
    """The root of the total variance; 1 for points that differ only by rounding."""
    found = float(np.sqrt(points.var(axis=0, dtype=np.float64).sum()))
    return found if found > 1e-3 else 1.0
