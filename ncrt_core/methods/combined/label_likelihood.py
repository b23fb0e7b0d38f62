"""The given labels as evidence: each label seen in a bundle, and what each class makes of it."""

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import FloatMatrix, as_shares, one_hot
from ncrt_core.methods.combined.folds import Bundles
from ncrt_core.methods.noise_model import Noise

SURPRISE = 0.02  # any label may turn up anywhere this often, so that no single one is a veto


class Sightings:
    def __init__(self, bundles: Bundles, noise: Noise) -> None:
        self.votes, self.noise = bundles.votes, noise
        self.bundle, labels = np.nonzero(bundles.votes)
        self.weight = bundles.votes[self.bundle, labels]
        self.likelihood = np.where(
            bundles.certain[self.bundle, None],
            one_hot(labels, len(noise.matrix)),
            noise.matrix.T[labels],
        )
        self._by_bundle = csr_array((self.weight, (self.bundle, np.arange(len(labels)))))

    def fit(self) -> FloatMatrix:
        """For each bundle, the log-likelihood of its labels under each class."""
        return self._pooled(self.likelihood)

    def fit_of(self, shares: FloatMatrix) -> FloatMatrix:
        """For each bundle, the log-likelihood of its labels under the given shares of classes."""
        return self._pooled((shares[self.bundle] * self.likelihood).sum(axis=1, keepdims=True))

    def cleaned(self, shares: FloatMatrix) -> FloatMatrix:
        """For each bundle, its votes moved to the classes that they probably stand for."""
        return self._by_bundle @ as_shares(shares[self.bundle] * self.likelihood)

    def _pooled(self, chances: FloatMatrix) -> FloatMatrix:
        anywhere = self.likelihood.mean(axis=1, keepdims=True)
        return self._by_bundle @ np.log((1 - SURPRISE) * chances + SURPRISE * anywhere)
