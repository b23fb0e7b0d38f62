"""The rows that a method is fitted on, where a table has too many to take them all."""

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.features.layout import fair_sample
from ncrt_core.features.neighbours import NeighbourIndex

MOST_DISTINCT = 130_000
EVERY_CLASS = 200  # distinct rows of each label, at least
PROBES = 500


def choose_reference(
    rows: FloatMatrix,
    twin: IntVector,
    labels: IntVector,
    certain: BoolVector,
    training: BoolVector,
    seed: int,
    most: int = MOST_DISTINCT,
) -> BoolVector:
    """Identical rows come together. Rare classes, decided rows and sparse regions come first.

    Past those guarantees no label has a say, which would skew the estimate of how labels go wrong.
    """
    pool = np.flatnonzero(training)
    first = pool[np.sort(np.unique(twin[pool], return_index=True)[1])]
    if len(first) <= most:
        return training
    rng = np.random.default_rng(seed)
    probes = NeighbourIndex(rows[rng.choice(first, PROBES, replace=False)], 1, seed)
    gap = probes.nearest_to(rows[first]).distance[:, 0]
    weight = gap + gap.mean() + np.finfo(np.float32).tiny
    shuffled = pd.Series(labels[first]).sample(frac=1, random_state=rng)
    weight[shuffled.groupby(shuffled).head(EVERY_CLASS).index] = np.inf
    decided = np.flatnonzero(np.isin(twin[first], twin[certain & training]))
    weight[rng.permutation(decided)[: most // 4]] = np.inf
    return training & np.isin(twin, twin[first[fair_sample(weight, most, seed)]])
