"""What a row's values say about its class, one column at a time.

The rows of a mislabelled block are each other's neighbours, so no neighbourhood doubts them. But
they still carry the port, window size or packet length of the tool that made them, and those
values are rare in the class that they were given and common in their own.
"""

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils import gen_batches

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector

SAMPLE = 100_000  # rows that the values are counted in
BATCH = 20_000
RANGES = 24  # quantile ranges of a column, for the values that seldom repeat
REPEATS = 15  # a value met this often has a bin to itself,
REPEATED_SHARE = 0.0015  # or this share of the rows, if that is more
CLASS_PRIOR = 20  # rows added to each class, so that a tiny one cannot claim a value by chance
RATE_PRIOR = 3e-4
SHARPNESS = 4  # the power of a share: a few telling columns outvote many that say little
OWN_LABEL_ODDS = 5.0  # for a row's label, where its values speak as much for another
VOTE_WEIGHT = 1.5  # of the values' class shares in a row's place, against its features
DIMENSIONS = 64


class ValueVotes:
    """Learns which classes use each value. `labels` has a class for every row."""

    def __init__(self, rows: FloatMatrix, labels: IntVector, classes: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        sample = rng.permutation(len(rows))[:SAMPLE]
        rows, labels = rows[sample], labels[sample]
        self._edges = [bin_edges(column) for column in rows.T]
        widths = np.array([len(edges) + 1 for edges in self._edges])
        self._starts, self._width = np.cumsum(widths) - widths, widths.sum()

        bins = self._bins(rows)
        members = np.eye(classes, dtype=np.float32)[labels]
        counts, sizes = bins.T @ members, members.sum(axis=0) + CLASS_PRIOR
        self._votes = shares_of(counts / sizes + RATE_PRIOR) ** SHARPNESS

        # Each column's class shares are a coordinate each; a random projection keeps distances.
        shares = shares_of(counts / np.sqrt(sizes) + RATE_PRIOR)
        axes = rng.standard_normal((rows.shape[1], classes + 1, DIMENSIONS), dtype=np.float32)
        axes[:, 1:] *= np.sqrt(distinctness(rows[:BATCH]))[:, None, None]
        by_column = zip(np.split(shares, self._starts[1:]), axes[:, 1:], strict=True)
        value_axes = np.vstack([part @ turn for part, turn in by_column])
        self._value_axes = value_axes * VOTE_WEIGHT / spread(bins[:BATCH] @ value_axes)
        self._feature_axes = axes[:, 0] / spread(rows[:BATCH] @ axes[:, 0])

    def read(self, rows: FloatMatrix, labels: IntVector) -> tuple[FloatMatrix, FloatVector]:
        """Each row's place, in which the table's variance is about 1, and its label's doubt."""
        places = np.empty((len(rows), DIMENSIONS), dtype=np.float32)
        doubt = np.empty(len(rows))
        for batch in gen_batches(len(rows), BATCH):
            bins = self._bins(rows[batch])
            places[batch] = bins @ self._value_axes + rows[batch] @ self._feature_axes
            votes = bins @ self._votes
            own = np.arange(votes.shape[1]) == labels[batch, None]
            rival = np.where(own, 0, votes).max(axis=1)
            doubt[batch] = rival / (rival + OWN_LABEL_ODDS * votes[own])
        places /= np.hypot(1, VOTE_WEIGHT)
        return places, doubt

    def _bins(self, rows: FloatMatrix) -> csr_array:
        """Rows × bins, with a one for the bin that each of a row's values falls in."""
        found = [
            np.searchsorted(edges, column, side="right")
            for edges, column in zip(self._edges, rows.T, strict=True)
        ]
        bins = (np.column_stack(found) + self._starts).ravel()
        starts = np.arange(0, len(bins) + 1, rows.shape[1])
        return csr_array((np.ones(len(bins), np.float32), bins, starts), (len(rows), self._width))


def bin_edges(column: FloatVector) -> FloatVector:
    """Quantiles, and an edge on either side of each value that repeats."""
    ordered = np.sort(column)
    values, counts = np.unique(ordered, return_counts=True)
    repeated = values[counts >= max(REPEATS, REPEATED_SHARE * len(column))]
    quantiles = ordered[np.arange(1, RANGES) * len(column) // RANGES]
    return np.unique(np.concatenate([quantiles, repeated, np.nextafter(repeated, np.inf)]))


def shares_of(rates: FloatMatrix) -> FloatMatrix:
    return rates / rates.sum(axis=1, keepdims=True)


def distinctness(rows: FloatMatrix) -> FloatVector:
    """1 for a column like no other, 1/k for each of k copies: flow tables say most things twice."""
    centred = rows - rows.mean(axis=0)
    unit = centred / np.linalg.norm(centred, axis=0).clip(1e-6)
    return 1 / ((unit.T @ unit) ** 2).sum(axis=1).clip(1)


def spread(points: FloatMatrix) -> float:
    return float(np.sqrt(points.var(axis=0).sum())) or 1.0
