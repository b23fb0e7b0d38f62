"""Small isolated clusters, which trees lump in with whatever lies nearest.

A gap in the distances to a row's neighbours may be the edge of one. The wider the gap, the
likelier it is that the rows within have a class, or a mix of classes, of their own; their labels
then decide between that and what the trees said.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln, softmax

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector, normalise
from ncrt_core.features.neighbours import Neighbours
from ncrt_core.methods.combined.label_likelihood import LabelLikelihood

MAX_APART = 0.9
DUPLICATES_APART = 0.02  # identical rows are a group however near the next ones lie
MIXED = 0.2  # of isolated clusters hold several classes
ALONE = 0.6  # a gap counts for less when it has only the row itself within


class IsolatedClusters:
    def __init__(
        self,
        points: FloatMatrix,
        near: Neighbours,
        probabilities: FloatMatrix,
        observed: LabelLikelihood,
    ) -> None:
        self._votes, self.noise = observed.votes, observed.noise
        self._fit, self._forest_fit = observed.fit(), observed.fit_of(probabilities)
        self._spacing = np.quantile(near.distance[:, 0], 0.75)
        radius = np.sqrt(points.var(axis=0).sum())
        # A table made of nothing but small clusters has no isolated ones.
        self._wide = max(radius, 3 * np.quantile(self._gaps(near).max(axis=1), 0.9), 1e-6)

    def isolation(self, near: Neighbours) -> FloatVector:
        """From 0 to 1: how far the row, or a small group that it is in, lies from all others."""
        return self._apart(near).max(axis=1)

    def revise(self, probabilities: FloatMatrix, near: Neighbours) -> FloatMatrix:
        apart = self._apart(near)
        last_duplicate = (np.roll(near.distance, 1, axis=1) == 0) & (near.distance > 0)
        apart = np.where(last_duplicate, apart.clip(DUPLICATES_APART), apart)
        size, prior = apart.argmax(axis=1), apart.max(axis=1, keepdims=True).clip(1e-12)
        isolated = np.log(prior) + self._as_own_cluster(near, size)
        return softmax(np.logaddexp(np.log((1 - prior) * probabilities), isolated), axis=1)

    def _as_own_cluster(self, near: Neighbours, size: IntVector) -> FloatMatrix:
        """log P(class, the labels of the `size` nearest), against the trees' account of those."""
        inside = np.arange(near.rows.shape[1]) < size[:, None]
        members = csr_array(
            (np.ones(inside.sum()), near.rows[inside], np.append(0, size.cumsum())),
            shape=(len(size), len(self._votes)),
        )
        votes, classes = members @ self._votes, self._votes.shape[1]
        one_class = members @ self._fit + np.log((1 - MIXED) / classes)
        # Dirichlet-multinomial, with one vote spread evenly as its prior.
        count = votes.sum(axis=1, keepdims=True)
        any_mix = (gammaln(votes + 1 / classes) - gammaln(1 / classes)).sum(axis=1, keepdims=True)
        mix = normalise(count * self.noise.undo(votes) + 1 / classes)
        several = any_mix - gammaln(count + 1) + np.log(MIXED * mix)
        return np.logaddexp(one_class, several) - members @ self._forest_fit

    def _gaps(self, near: Neighbours) -> FloatMatrix:
        gaps = np.diff(near.distance, axis=1, prepend=0)
        gaps[:, 0] = ALONE * (gaps[:, 0] - self._spacing).clip(0)
        return gaps

    def _apart(self, near: Neighbours) -> FloatMatrix:
        """Column k: the prior chance that the row and its k nearest form an isolated cluster."""
        return ((self._gaps(near) / self._wide) ** 3).clip(0, MAX_APART)
