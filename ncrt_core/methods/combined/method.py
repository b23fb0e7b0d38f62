"""The steps of `combined`, in order."""

from math import ceil, isqrt
from typing import NamedTuple

import numpy as np
from sklearn.utils import gen_batches

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector, as_shares
from ncrt_core.features.neighbours import Neighbours, rough_index
from ncrt_core.methods.base import NEW_ROW, Scores, Setup, scores_from
from ncrt_core.methods.combined.cores import KnownAnswers, find_cores
from ncrt_core.methods.combined.estimation import estimate_noise
from ncrt_core.methods.combined.folds import Bundles, bundle, count_votes
from ncrt_core.methods.combined.forest import Forest, in_threads
from ncrt_core.methods.combined.forest_model import Opinion
from ncrt_core.methods.combined.isolated_clusters import Islands
from ncrt_core.methods.combined.label_likelihood import Sightings
from ncrt_core.methods.combined.ranks import Ranks
from ncrt_core.methods.noise_model import Noise
from ncrt_core.methods.triage import Thresholds

FIRST_TREES, SECOND_TREES = 40, 80
SECOND_FEATURES = 0.5  # of the columns, tried at each split: cleaned labels reward a wider search
NEIGHBOURS = 40
RARE = 0.02  # of the table
MAX_BENEFIT = 10.0
UNTESTED = 0.02  # the chance that a label went wrong in a way that the test could not confirm
BATCH = 5_000  # new rows at a time, so that their arrays stay in the processor's cache


class Surroundings(NamedTuple):
    """What is known of each row before its own label is looked at."""

    shares: FloatMatrix  # P(true class | features)
    strangeness: FloatMatrix  # one column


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
        ranks = Ranks(points)
        forest = Forest(ranks, votes, FIRST_TREES, isqrt(columns), rng)
        label_shares = forest.label_shares(votes)

        progress("Estimating how labels go wrong", 0.45)
        self._noise = self._estimate_noise(bundles, forest, label_shares, near, labels, known)
        sightings = Sightings(bundles, self._noise)
        cleaned = sightings.cleaned(Opinion(forest, label_shares, sightings, rng).fitted)
        self._benefit = benefit_of_the_doubt(cleaned.sum(axis=0))

        progress("Taking a second look, with the plain errors set right", 0.6)
        regrown = Forest(ranks, cleaned, SECOND_TREES, ceil(SECOND_FEATURES * columns), rng)
        self._opinion = Opinion(regrown, regrown.label_shares(votes), sightings, rng)

        progress("Looking for small groups that stand apart", 0.9)
        shares = self._opinion.fitted
        self._islands = Islands(points, near, shares, sightings)
        self._fitted = Surroundings(*map(bundles.spread, self._surroundings(shares, near)))

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        place = np.where(reference == NEW_ROW, NEW_ROW, self._place[reference])
        around = Surroundings(*(part[place] for part in self._fitted))
        if (new := place == NEW_ROW).any():
            for part, found in zip(around, self._around_new(as_points(rows[new])), strict=True):
                part[new] = found

        likelihood = self._noise.matrix.T[labels]
        likelihood[np.arange(len(labels)), labels] *= self._benefit[labels]
        likelihood[labels == UNLABELLED] = 1
        beliefs = (1 - UNTESTED) * as_shares(around.shares * likelihood) + UNTESTED * around.shares
        # Strangers that only vouch for each other may be a new attack, so they are not clean.
        shares = around.shares + around.strangeness * (1 / self._setup.classes - around.shares)
        return scores_from(shares, beliefs, labels)

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        return rows

    def _estimate_noise(
        self,
        bundles: Bundles,
        forest: Forest,
        label_shares: FloatMatrix,
        near: Neighbours,
        labels: IntVector,
        known: BoolVector,
    ) -> Noise:
        """From the file's own labels: corrections thin out the noise just where it is measured."""
        review, decided = self._setup.review, labels[known]
        given, asked = decided, np.zeros(len(decided), dtype=bool)
        if review is not None:
            given = np.where(review.given == UNLABELLED, labels, review.given)[known]
            asked = review.one_by_one[known]
        votes = count_votes(bundles.of_row, given, self._setup.classes)
        if (given != decided).any():
            label_shares = forest.label_shares(votes)
        answers = KnownAnswers(bundles.of_row[asked], given[asked], decided[asked])
        # The nearest reach is too jumpy to rank rows by.
        cores = find_cores(label_shares[1:].mean(axis=0), votes, near, answers)
        return estimate_noise(
            cores, np.bincount(given, minlength=votes.shape[1]), self._setup.benign
        )

    def _around_new(self, points: FloatMatrix) -> Surroundings:
        near = self._index.nearest_to(points)

        def around(batch: slice) -> Surroundings:
            shares = self._opinion.about(points[batch])
            return self._surroundings(shares, Neighbours(near.index[batch], near.distance[batch]))

        found = in_threads(around, list(gen_batches(len(points), BATCH)))
        return Surroundings(*map(np.concatenate, zip(*found, strict=True)))

    def _surroundings(self, shares: FloatMatrix, near: Neighbours) -> Surroundings:
        return Surroundings(
            self._islands.revise(shares, near), self._islands.strangeness(near)[:, None]
        )


def as_points(rows: FloatMatrix) -> FloatMatrix:
    """The one layout that scikit-learn's trees read without a check."""
    return np.ascontiguousarray(rows, dtype=np.float32)


def benefit_of_the_doubt(class_sizes: FloatVector) -> FloatVector:
    """A rare class has few rows to speak for it, so its label counts for more."""
    return (RARE * class_sizes.sum() / class_sizes.clip(1)).clip(1, MAX_BENEFIT)
