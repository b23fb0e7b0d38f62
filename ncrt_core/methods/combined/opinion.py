"""One forest's view of the true classes, from the given labels and the noise in them."""

import numpy as np

from ncrt_core.arrays import FloatMatrix
from ncrt_core.methods.combined.blend import fit_blend
from ncrt_core.methods.combined.forest import Forest
from ncrt_core.methods.combined.sightings import Sightings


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
        evidence = self._evidence(label_shares, None)
        self._blend = fit_blend(evidence, sightings, rng)
        self.fitted = self._blend.apply(evidence)

    def about(self, points: FloatMatrix) -> FloatMatrix:
        label_shares = self._forest.label_shares(self._sightings.votes, points)
        return self._blend.apply(self._evidence(label_shares, points))

    def _evidence(self, label_shares: FloatMatrix, points: FloatMatrix | None) -> FloatMatrix:
        """Regions suit classes that lie apart, and plain shares suit those that overlap."""
        regions = self._forest.region_classes(self._sightings.fit(), points)
        return np.stack([regions, *map(self._sightings.noise.undo, label_shares)])
