"""Which class some rows look like, once they can no longer vouch for each other."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.features.neighbours import nearest

PROBES = 80
EXAMPLES, BENIGN_EXAMPLES, ALL_EXAMPLES = 300, 2_000, 8_000  # benign traffic is the most varied
REACH = 1.5  # times the distance within which nine in ten of a class's rows have a neighbour
LEAST_REACH = 0.1  # of the table's spread, since a class of duplicates has no spacing


class Likeness(NamedTuple):
    shares: FloatVector  # for each label, the rows whose nearest example has it and is near

    def best(self, among: BoolVector) -> tuple[int, float]:
        shares = self.shares * among
        return int(shares.argmax()), float(shares.max())


class Resemblance:
    def __init__(self, points: FloatMatrix, labels: IntVector, is_benign: BoolVector) -> None:
        self._points, self._labels = points, labels
        self._order = np.random.default_rng(0).permutation(np.flatnonzero(labels != UNLABELLED))
        each = min(EXAMPLES, max(ALL_EXAMPLES // len(is_benign), 5))
        self._most = np.where(is_benign, BENIGN_EXAMPLES, each)
        self._least_reach = LEAST_REACH * np.sqrt(points[self._order[:ALL_EXAMPLES]].var(0).sum())
        self._reach: dict[int, float] = {}

    def examples(self, among: BoolVector) -> IntVector:
        """A few of each label, so that a large class is not nearer for being large."""
        rows = self._order[among[self._order]]
        labels = self._labels[rows]
        return rows[pd.Series(labels).groupby(labels).cumcount() < self._most[labels]]

    def of(self, rows: IntVector, without: BoolVector | None = None) -> Likeness:
        """The rows themselves are no examples, and nor are those `without`."""
        among = np.ones(len(self._labels), dtype=bool) if without is None else ~without
        among[rows] = False
        examples, probes = self.examples(among), rows[:: 1 + len(rows) // PROBES]
        if not len(examples) or not len(rows):
            return Likeness(np.zeros(len(self._most)))
        distance, found = nearest(self._points[probes], self._points[examples], 1, np.float32)
        labels = self._labels[examples[found[:, 0]]]
        is_near = distance[:, 0] <= [self._reach_of(label) for label in labels]
        return Likeness(np.bincount(labels[is_near], minlength=len(self._most)) / len(probes))

    def nearest_among(self, rows: IntVector, among: BoolVector) -> Likeness:
        """By the label that each row is nearest to, however far that is."""
        examples, probes = self.examples(among), rows[:: 1 + len(rows) // PROBES]
        found = nearest(self._points[probes], self._points[examples], 1, np.float32).rows
        labels = self._labels[examples[found[:, 0]]]
        return Likeness(np.bincount(labels, minlength=len(self._most)) / len(probes))

    def _reach_of(self, label: int) -> float:
        if label not in self._reach:
            points, spacing = self._points[self.examples(self._labels == label)], 0.0
            if len(points) > 1:
                distance = nearest(points[:PROBES], points, 2, np.float32).distance
                spacing = float(np.quantile(distance[:, 1], 0.9))
            self._reach[label] = max(REACH * spacing, self._least_reach)
        return self._reach[label]
