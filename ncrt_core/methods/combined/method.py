"""The steps of `combined`, in order."""

from math import ceil, isqrt
from typing import NamedTuple

import numpy as np
from sklearn.utils import gen_batches

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.features.neighbours import Neighbours, rough_index
from ncrt_core.features.propagation import as_shares
from ncrt_core.methods.base import NEW_ROW, Scores, Setup, normalised_entropy
from ncrt_core.methods.combined.bundles import bundle
from ncrt_core.methods.combined.estimation import estimate_noise
from ncrt_core.methods.combined.forest import Forest, in_threads
from ncrt_core.methods.combined.islands import Islands
from ncrt_core.methods.combined.opinion import Opinion
from ncrt_core.methods.combined.precedents import Precedents, heed
from ncrt_core.methods.combined.sightings import Sightings
from ncrt_core.methods.shares import support
from ncrt_core.methods.triage import Thresholds

FIRST_TREES, SECOND_TREES = 40, 80
SECOND_FEATURES = 0.5  # of the columns, tried at each split: cleaned labels reward a wider search
FIRST_SAY = 0.2
NEIGHBOURS = 40
RARE = 0.02  # of the table
MAX_BENEFIT = 3.0
BATCH = 5_000  # new rows at a time, so that their arrays stay in the processor's cache


class Surroundings(NamedTuple):
    """What is known of each row before its own label is looked at."""

    shares: FloatMatrix  # P(true class | features)
    labels: FloatMatrix  # the shares of the given labels around it
    strangeness: FloatMatrix  # one column
    precedents: FloatMatrix


class Combined:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        # The figures are probabilities, so the same thresholds suit every table.
        self.suggested = Thresholds(max_entropy=0.95, min_support=0.7, min_confidence=0.4)

    def fit(self, rows: FloatMatrix, labels: IntVector, certain: BoolVector) -> None:
        rng, progress = np.random.default_rng(self._setup.seed), self._setup.progress
        known = labels != UNLABELLED
        self._place = np.where(known, known.cumsum() - 1, NEW_ROW)

        progress("Gathering identical rows", 0.0)
        bundles = bundle(
            as_points(rows[known]), labels[known], certain[known], self._setup.classes, rng
        )
        points, votes, columns = bundles.points, bundles.votes, rows.shape[1]

        progress("Finding similar rows", 0.05)
        self._index = rough_index(points, NEIGHBOURS, self._setup.seed)
        near = self._index.among_themselves()

        progress("Comparing each label with those around it", 0.3)
        forest = Forest(points, votes, FIRST_TREES, isqrt(columns), rng)
        label_shares = forest.label_shares(votes)

        progress("Estimating how labels go wrong", 0.45)
        self._noise = estimate_noise(widely(label_shares), votes, near.index)
        sightings = Sightings(bundles, self._noise, widely(label_shares))
        self._first = Opinion(forest, label_shares, sightings, rng)
        cleaned = sightings.cleaned(self._first.fitted)
        self._benefit = benefit_of_the_doubt(cleaned.sum(axis=0))

        progress("Taking a second look, with the plain errors set right", 0.6)
        regrown = Forest(points, cleaned, SECOND_TREES, ceil(SECOND_FEATURES * columns), rng)
        self._second = Opinion(regrown, regrown.label_shares(votes), sightings, rng)

        progress("Looking for small groups that stand apart", 0.9)
        shares = agreed(self._first.fitted, self._second.fitted)
        self._islands = Islands(points, near, shares, sightings)
        self._precedents = Precedents(bundles, near, shares)
        found = self._surroundings(shares, label_shares, near)
        self._fitted = Surroundings(*map(bundles.spread, found))

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        place = np.where(reference == NEW_ROW, NEW_ROW, self._place[reference])
        around = Surroundings(*(part[place] for part in self._fitted))
        if (new := place == NEW_ROW).any():
            for part, found in zip(around, self._around_new(as_points(rows[new])), strict=True):
                part[new] = found

        likelihood = self._noise.likelihood(labels, around.labels)
        likelihood[np.arange(len(labels)), labels] *= self._benefit[labels]
        likelihood[labels == UNLABELLED] = 1
        beliefs = heed(as_shares(around.shares * likelihood), around.precedents)
        # Strangers that only vouch for each other may be a new attack, so they are not clean.
        shares = around.shares + around.strangeness * (1 / self._setup.classes - around.shares)
        shares = heed(shares, around.precedents)
        return Scores(normalised_entropy(shares), support(shares, labels), beliefs)

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        return rows

    def _around_new(self, points: FloatMatrix) -> Surroundings:
        near = self._index.nearest_to(points)

        def around(batch: slice) -> Surroundings:
            first, label_shares = self._first.about(points[batch])
            shares = agreed(first, self._second.about(points[batch])[0])
            own = Neighbours(near.index[batch], near.distance[batch])
            return self._surroundings(shares, label_shares, own)

        found = in_threads(around, list(gen_batches(len(points), BATCH)))
        return Surroundings(*map(np.concatenate, zip(*found, strict=True)))

    def _surroundings(
        self, shares: FloatMatrix, label_shares: FloatMatrix, near: Neighbours
    ) -> Surroundings:
        return Surroundings(
            self._noise.hedge(self._islands.revise(shares, near), widely(label_shares)),
            widely(label_shares),
            self._islands.strangeness(near)[:, None],
            self._precedents.heard(near),
        )


def as_points(rows: FloatMatrix) -> FloatMatrix:
    """The one layout that scikit-learn's trees read without a check."""
    return np.ascontiguousarray(rows, dtype=np.float32)


def agreed(first: FloatMatrix, second: FloatMatrix) -> FloatMatrix:
    """The second forest is the better, but it grew on the first's verdicts and may echo errors."""
    return FIRST_SAY * first + (1 - FIRST_SAY) * second


def widely(label_shares: FloatMatrix) -> FloatMatrix:
    """The nearest reach is too jumpy to show a rate."""
    return label_shares[1:].mean(axis=0)


def benefit_of_the_doubt(class_sizes: FloatVector) -> FloatVector:
    """A rare class has few rows to speak for it, so its label counts for more."""
    return (RARE * class_sizes.sum() / class_sizes.clip(1)).clip(1, MAX_BENEFIT)
