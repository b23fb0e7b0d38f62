"""One forest's estimate of the true classes, from the given labels and the noise in them."""

from functools import cached_property

import numpy as np

from ncrt_core.arrays import FloatMatrix
from ncrt_core.methods.combined.blend import fit_blend
from ncrt_core.methods.combined.forest import Forest, LeafTable
from ncrt_core.methods.combined.label_likelihood import LabelLikelihood


class ForestModel:
    """`fitted` and `predict` give P(true class | features), with a row's own label left out."""

    def __init__(
        self,
        forest: Forest,
        label_frequencies: FloatMatrix,
        observed: LabelLikelihood,
        rng: np.random.Generator,
    ) -> None:
        self._forest, self._observed = forest, observed
        evidence = self._evidence(forest.region_classes(observed.fit()), label_frequencies)
        self._blend = fit_blend(evidence, observed, rng)
        self.fitted = self._blend.apply(evidence)

    def predict(self, points: FloatMatrix) -> FloatMatrix:
        """For new points."""
        return self._blend.apply(self._evidence(*self._leaf_table.at(points)))

    @cached_property
    def _leaf_table(self) -> LeafTable:
        return self._forest.leaf_table(self._observed.votes, self._observed.fit())

    def _evidence(self, regions: FloatMatrix, label_frequencies: FloatMatrix) -> FloatMatrix:
        """Regions suit classes that lie apart, and plain frequencies suit those that overlap."""
        return np.stack([regions, *map(self._observed.noise.undo, label_frequencies)])
