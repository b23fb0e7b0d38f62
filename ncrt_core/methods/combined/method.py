"""The steps of `combined`, in order."""

from math import ceil, isqrt
from typing import NamedTuple

import numpy as np

from ncrt_core.arrays import (
    UNLABELLED,
    BoolVector,
    FloatMatrix,
    FloatVector,
    IntVector,
    batches,
    in_threads,
    normalise,
)
from ncrt_core.features.neighbours import Neighbours, rough_index
from ncrt_core.methods.base import NEW_ROW, MethodConfig, Scores, scores_from
from ncrt_core.methods.combined.cores import KnownAnswers, find_cores
from ncrt_core.methods.combined.estimation import estimate_noise
from ncrt_core.methods.combined.folds import Folds, count_votes, deal_into_folds
from ncrt_core.methods.combined.forest import Forest
from ncrt_core.methods.combined.forest_model import ForestModel
from ncrt_core.methods.combined.isolated_clusters import IsolatedClusters
from ncrt_core.methods.combined.label_likelihood import LabelLikelihood
from ncrt_core.methods.combined.ranks import Ranks
from ncrt_core.methods.noise_model import NoiseModel
from ncrt_core.methods.triage import Thresholds

FIRST_TREES, SECOND_TREES = 40, 80
SECOND_FEATURES = 0.5  # of the columns, tried at each split: cleaned labels reward a wider search
NEIGHBOURS = 40
RARE = 0.02  # of the table
MAX_LABEL_WEIGHT = 10.0
UNTESTED = 0.02  # the chance that a label went wrong in a way that the test could not confirm
BATCH = 5_000  # new rows at a time, so that their arrays stay in the processor's cache


class Prior(NamedTuple):
    """What is known of each row before its own label is looked at."""

    probabilities: FloatMatrix  # P(true class | features)
    isolation: FloatMatrix  # one column


class Combined:
    noise: NoiseModel

    def __init__(self, config: MethodConfig) -> None:
        self._config = config
        # The figures are probabilities, so the same thresholds suit every table.
        self.suggested = Thresholds(max_entropy=0.95, min_support=0.7, min_confidence=0.4)

    def fit(self, rows: FloatMatrix, labels: IntVector, certain: BoolVector) -> None:
        rng, progress = np.random.default_rng(self._config.seed), self._config.progress
        known = labels != UNLABELLED
        self._place = np.where(known, known.cumsum() - 1, NEW_ROW)

        progress("Gathering identical rows", 0.0)
        folds = deal_into_folds(
            as_points(rows[known]), labels[known], certain[known], self._config.classes, rng
        )
        points, votes, columns = folds.points, folds.votes, rows.shape[1]

        progress("Finding similar rows", 0.05)
        self._index = rough_index(points, NEIGHBOURS, self._config.seed)
        near = self._index.among_themselves()

        progress("Comparing each label with those around it", 0.3)
        ranks = Ranks(points)
        forest = Forest(ranks, votes, FIRST_TREES, isqrt(columns), rng)
        label_frequencies = forest.label_frequencies(votes)

        progress("Estimating how labels go wrong", 0.45)
        self.noise = self._estimate_noise(folds, forest, label_frequencies, near, labels, known)
        observed = LabelLikelihood(folds, self.noise)
        cleaned = observed.cleaned(ForestModel(forest, label_frequencies, observed, rng).fitted)
        self._label_weights = rare_class_weights(cleaned.sum(axis=0))

        progress("Taking a second look, with the plain errors set right", 0.6)
        regrown = Forest(ranks, cleaned, SECOND_TREES, ceil(SECOND_FEATURES * columns), rng)
        self._model = ForestModel(regrown, regrown.label_frequencies(votes), observed, rng)

        progress("Looking for small groups that stand apart", 0.9)
        probabilities = self._model.fitted
        self._isolated = IsolatedClusters(points, near, probabilities, observed)
        self._fitted = Prior(*map(folds.spread, self._prior(probabilities, near)))

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        place = np.where(reference == NEW_ROW, NEW_ROW, self._place[reference])
        around = Prior(*(part[place] for part in self._fitted))
        if (new := place == NEW_ROW).any():
            for part, found in zip(around, self._prior_of_new(as_points(rows[new])), strict=True):
                part[new] = found

        likelihood = self.noise.likelihood(labels)
        labelled = np.flatnonzero(labels != UNLABELLED)
        likelihood[labelled, labels[labelled]] *= self._label_weights[labels[labelled]]
        probabilities = (1 - UNTESTED) * normalise(
            around.probabilities * likelihood
        ) + UNTESTED * around.probabilities
        # An isolated cluster supports its own labels and may be a new attack, so it is not clean.
        smoothed = around.probabilities + around.isolation * (
            1 / self._config.classes - around.probabilities
        )
        return scores_from(smoothed, probabilities, labels)

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        return rows

    def _estimate_noise(
        self,
        folds: Folds,
        forest: Forest,
        label_frequencies: FloatMatrix,
        near: Neighbours,
        labels: IntVector,
        known: BoolVector,
    ) -> NoiseModel:
        """From the file's own labels: corrections thin out the noise just where it is measured."""
        feedback, decided = self._config.feedback, labels[known]
        given, asked = decided, np.zeros(len(decided), dtype=bool)
        if feedback is not None:
            given = np.where(feedback.given == UNLABELLED, labels, feedback.given)[known]
            asked = feedback.one_by_one[known]
        votes = count_votes(folds.of_row, given, self._config.classes)
        if (given != decided).any():
            label_frequencies = forest.label_frequencies(votes)
        answers = KnownAnswers(folds.of_row[asked], given[asked], decided[asked])
        # The smallest neighbourhood varies too much to rank rows by.
        cores = find_cores(label_frequencies[1:].mean(axis=0), votes, near, answers)
        return estimate_noise(
            cores, np.bincount(given, minlength=votes.shape[1]), self._config.benign
        )

    def _prior_of_new(self, points: FloatMatrix) -> Prior:
        near = self._index.nearest_to(points)

        def around(batch: slice) -> Prior:
            probabilities = self._model.predict(points[batch])
            return self._prior(probabilities, Neighbours(near.distance[batch], near.rows[batch]))

        found = in_threads(around, batches(len(points), BATCH))
        return Prior(*map(np.concatenate, zip(*found, strict=True)))

    def _prior(self, probabilities: FloatMatrix, near: Neighbours) -> Prior:
        return Prior(
            self._isolated.revise(probabilities, near), self._isolated.isolation(near)[:, None]
        )


def as_points(rows: FloatMatrix) -> FloatMatrix:
    """The one layout that scikit-learn's trees read without a check."""
    return np.ascontiguousarray(rows, dtype=np.float32)


def rare_class_weights(class_sizes: FloatVector) -> FloatVector:
    """A rare class has few rows to vote for it, so its label counts for more."""
    return (RARE * class_sizes.sum() / class_sizes.clip(1)).clip(1, MAX_LABEL_WEIGHT)
