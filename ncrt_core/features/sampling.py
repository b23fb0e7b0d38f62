"""Samples that keep what is rare in sight."""

import numpy as np

from ncrt_core.arrays import FloatVector, IntVector


def fair_sample(weight: FloatVector, count: int, seed: int) -> IntVector:
    """`count` places drawn without replacement, each as readily as its weight says."""
    if len(weight) <= count:
        return np.arange(len(weight))
    keys = np.random.default_rng(seed).exponential(size=len(weight)) / weight
    return np.sort(np.argpartition(keys, count)[:count])


def rarity(classes: IntVector) -> FloatVector:
    """Sampling weights that keep a rare class in sight and still show a big one as big."""
    shifted = classes - classes.min()
    return np.bincount(shifted)[shifted] ** -0.5
