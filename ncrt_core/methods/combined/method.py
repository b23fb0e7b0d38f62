"""The steps of `combined`, in order."""

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.methods.base import NEW_ROW, Scores, Setup, normalised_entropy
from ncrt_core.methods.combined.blend import blend, fit_weights, undo_noise
from ncrt_core.methods.combined.bundles import bundle
from ncrt_core.methods.combined.forest import Forest
from ncrt_core.methods.combined.noise import estimate_noise
from ncrt_core.methods.triage import Thresholds


class Combined:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.suggested = Thresholds(max_entropy=0.9, min_support=0.7, min_confidence=0.6)

    def fit(self, rows: FloatMatrix, labels: IntVector, certain: BoolVector) -> None:
        rng = np.random.default_rng(self._setup.seed)
        labelled = labels != UNLABELLED
        self._setup.progress("Comparing each label with similar rows", 0.0)
        bundles = bundle(rows[labelled], labels[labelled], self._setup.classes, rng)
        self._bundle_of = np.full(len(rows), NEW_ROW)
        self._bundle_of[labelled] = bundles.of_row
        self._forest = Forest(bundles.points, bundles.shares, rng)
        self._setup.progress("Estimating how labels go wrong", 0.8)
        votes = self._forest.held_out
        usual = bundles.shares.mean(axis=0)
        lead = (votes[1:].mean(axis=0) - usual) / np.sqrt(usual + 0.01)
        self._noise = estimate_noise(lead, bundles.counts)
        clues = undo_noise(votes, self._noise)
        self._weights = fit_weights(clues, bundles.shares, self._noise)
        self._shares = blend(clues, self._weights)

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        place = np.where(reference == NEW_ROW, NEW_ROW, self._bundle_of[reference])
        shares, new = self._shares[place], place == NEW_ROW
        if new.any():
            clues = undo_noise(self._forest.vote(rows[new]), self._noise)
            shares[new] = blend(clues, self._weights)
        labelled = labels != UNLABELLED
        beliefs = shares * np.where(labelled[:, None], self._noise.T[labels], 1)
        support = shares[np.arange(len(rows)), labels] * labelled
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        return Scores(normalised_entropy(shares), support, beliefs)

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        return rows
