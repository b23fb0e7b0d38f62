"""How labels go wrong in this table: T = P(given label | true class)."""

import numpy as np
from scipy.stats import binom

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector

CHANCE = 1e-3  # a count less likely than this is taken to have a cause


def pool_lowest(hits: FloatVector, trials: FloatVector) -> tuple[float, BoolVector]:
    """The rate shared by the lowest entries, and which entries stand out above it."""
    above = np.zeros(len(hits), dtype=bool)
    while True:
        rate = hits[~above].sum() / max(trials[~above].sum(), 1)
        found = ~above & (binom.sf(hits - 1, trials, rate) < CHANCE)
        if not found.any():
            return rate, above
        above |= found


def estimate_noise(lead: FloatMatrix, counts: FloatMatrix) -> FloatMatrix:
    classes = counts.shape[1]
    home = lead.argmax(axis=1)
    tiers = np.zeros((2, classes, classes))
    for c in np.unique(home):
        own = np.flatnonzero(home == c)
        own = own[np.argsort(-lead[own, c], kind="stable")]
        for tier, part in enumerate(np.array_split(own, 3)[:2]):
            tiers[tier, c] = counts[part].sum(axis=0)
    core, ring = tiers
    size = core.sum(axis=1)
    elsewhere = counts.sum(axis=0) / counts.sum()
    real = binom.sf(core.diagonal() - 1, size, elsewhere) < CHANCE
    real[size.argmax()] = True
    hits, trials = np.zeros(classes), np.zeros(classes)
    own_rate = np.zeros((classes, classes), dtype=bool)
    for y in range(classes):
        others = np.flatnonzero(real & (np.arange(classes) != y))
        _, above = pool_lowest(core[others, y], size[others])
        own_rate[others[above], y] = True
        hits[y], trials[y] = core[others[~above], y].sum(), size[others[~above]].sum()
    rate, above = pool_lowest(hits, trials)
    noise = np.tile(np.where(above, hits / np.maximum(trials, 1), rate), (classes, 1))
    core_rates = core / np.maximum(size, 1)[:, None]
    ring_rates = ring / np.maximum(ring.sum(axis=1), 1)[:, None]
    flat = (size >= 200) & (ring_rates.diagonal() > 0.9 * core_rates.diagonal())
    noise = np.where(own_rate & flat[:, None], core_rates, noise) + 1e-7
    np.fill_diagonal(noise, 0)
    np.fill_diagonal(noise, np.maximum(1 - noise.sum(axis=1), 0.05))
    return noise / noise.sum(axis=1, keepdims=True)
