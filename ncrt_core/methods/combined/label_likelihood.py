"""The likelihood of each label seen in a fold, under each true class."""

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import FloatMatrix, normalise, one_hot
from ncrt_core.methods.combined.folds import Folds
from ncrt_core.methods.noise_model import NoiseModel

LABEL_FLOOR = 0.02  # any label may turn up anywhere this often, so that no single one is a veto


class LabelLikelihood:
    def __init__(self, folds: Folds, noise: NoiseModel) -> None:
        self.votes, self.noise = folds.votes, noise
        self.fold, labels = np.nonzero(folds.votes)
        self.weight = folds.votes[self.fold, labels]
        self.likelihood = np.where(
            folds.certain[self.fold, None],
            one_hot(labels, len(noise.matrix)),
            noise.likelihood(labels),
        )
        self._by_fold = csr_array((self.weight, (self.fold, np.arange(len(labels)))))

    def fit(self) -> FloatMatrix:
        """For each fold, the log-likelihood of its labels under each class."""
        return self._pooled(self.likelihood)

    def fit_of(self, probabilities: FloatMatrix) -> FloatMatrix:
        """For each fold, the log-likelihood of its labels under the given class probabilities."""
        return self._pooled((probabilities[self.fold] * self.likelihood).sum(axis=1, keepdims=True))

    def cleaned(self, probabilities: FloatMatrix) -> FloatMatrix:
        """For each fold, its votes moved to the classes that they probably stand for."""
        return self._by_fold @ normalise(probabilities[self.fold] * self.likelihood)

    def _pooled(self, chances: FloatMatrix) -> FloatMatrix:
        anywhere = self.likelihood.mean(axis=1, keepdims=True)
        return self._by_fold @ np.log((1 - LABEL_FLOOR) * chances + LABEL_FLOOR * anywhere)
