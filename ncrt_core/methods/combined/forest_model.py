"""One forest's view of the true classes, from the given labels and the noise in them."""

from functools import cached_property

import numpy as np

from ncrt_core.arrays import FloatMatrix
from ncrt_core.methods.combined.blend import fit_blend
from ncrt_core.methods.combined.forest import Atlas, Forest
from ncrt_core.methods.combined.label_likelihood import Sightings


class Opinion:
    """`fitted` and `about` give P(true class | features), with a row's own label left out."""

    def __init__(
        self,
        forest: Forest,
        label_shares: FloatMatrix,
        sightings: Sightings,
        rng: np.random.Generator,
    ) -> None:
        self._forest, self._sightings = forest, sightings
        evidence = self._evidence(forest.region_classes(sightings.fit()), label_shares)
        self._blend = fit_blend(evidence, sightings, rng)
        self.fitted = self._blend.apply(evidence)

    def about(self, points: FloatMatrix) -> FloatMatrix:
        """For new points."""
        return self._blend.apply(self._evidence(*self._atlas.at(points)))

    @cached_property
    def _atlas(self) -> Atlas:
        return self._forest.atlas(self._sightings.votes, self._sightings.fit())

    def _evidence(self, regions: FloatMatrix, label_shares: FloatMatrix) -> FloatMatrix:
        """Regions suit classes that lie apart, and plain shares suit those that overlap."""
        return np.stack([regions, *map(self._sightings.noise.undo, label_shares)])
