"""The one test: are some stray labels in the classes' cores noise, or overlap?

Noise ignores the columns, so it has one rate in every layer of every core that it reaches.
Overlap depends on them, so it differs between cores and tends to grow outward. The test is the
Bayes factor between the two readings; docs/combined.md has the equations.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, xlogy

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector, batches
from ncrt_core.methods.combined.cores import Cores

# Rates are tried in even steps of arcsin √rate, on which a count's error is the same everywhere.
ANGLES = np.linspace(0, np.pi / 2, 200, endpoint=False)
RATES = np.sin(ANGLES) ** 2

LEVEL_OVERLAP = 0.1  # the chance that overlap is the same in every layer, just as noise is
USUAL_RISE = 0.15  # otherwise, its mean rise from one layer to the next, as an angle
FULL_CONTACT = 0.04  # with this share of its neighbours in other classes, a core overlaps them
CONTACT_UNCERTAINTY = 0.05  # neither that nor the lack of it is certain
MOST_ROWS = 400  # more would tell apart rates that differ by a twentieth, as real noise may
ANSWER_UNCERTAINTY = 0.3  # analysts choose which rows to decide, so that one answer proves little

# Both give the weight of each rate (down) to which overlap may raise a lower one (across).
_steps = ANGLES[:, None] - ANGLES
RISE = np.where(_steps >= 0, np.exp(-_steps / USUAL_RISE), 0)
RISE /= RISE.sum(axis=0)
# In the innermost layer, overlap may have any rate, and is often faint.
START = np.maximum(1 / len(RATES), RISE[:, :1] / 2) * (_steps >= 0)


@dataclass(frozen=True)
class BayesFactor:
    log_odds: float  # of noise against overlap: the logarithm of the Bayes factor
    step: int  # the likeliest rate of that noise, as an index into RATES


def bayes_factor(
    cores: Cores, owner: IntVector, label: IntVector, settled: IntVector
) -> BayesFactor:
    """Whether those cells share a rate of noise above the steps already `settled` for them."""
    usual = _overlap_prior(cores, np.unique(label))[owner]
    # With no new noise, overlap may be as common as it takes.
    priors = np.stack([usual, np.full_like(usual, 0.5), np.ones_like(usual)])
    as_noise, as_overlap = np.zeros(len(RATES)), np.zeros(len(priors))
    for part in batches(len(owner), 2_000):
        cells, chance = (owner[part], label[part]), priors[:, part]
        steps = np.maximum(settled[part, None], np.arange(len(RATES)))
        pure, overlapping, answers = (
            np.take_along_axis(curves, steps, axis=1).T
            for curves in (*_likelihoods(cores, cells), _answers(cores, cells))
        )
        as_noise += (_log_mixture(pure, overlapping, chance[0]) + answers).sum(axis=1)
        as_overlap += (_log_mixture(pure[0], overlapping[0], chance) + answers[0]).sum(axis=1)
    log_odds = logsumexp(as_noise[1:], b=1 / len(RATES)) - as_overlap.max()
    return BayesFactor(log_odds, int(as_noise.argmax()))


def _overlap_prior(cores: Cores, labels: IntVector) -> FloatVector:
    """Each core's chance of overlapping those classes, or any class if one of them has no core."""
    contact = cores.contact[:, labels] if cores.found[labels].all() else cores.contact
    return (contact.sum(axis=1) / FULL_CONTACT).clip(CONTACT_UNCERTAINTY, 1 - CONTACT_UNCERTAINTY)


def _likelihoods(
    cores: Cores, cells: tuple[IntVector, IntVector]
) -> tuple[FloatMatrix, FloatMatrix]:
    """Cells × rates: of the counts under that noise alone, and under it with overlap on top."""
    stray = cores.layers[:, *cells]
    rest = (cores.layer_sizes[:, cells[0]] - stray).clip(0)
    # Each label also helps to rank the rows around it, which doubles a count's variance.
    weight = 1 / (2 + np.minimum(stray, rest).mean(axis=0) / MOST_ROWS)
    logs = xlogy((weight * stray)[..., None], RATES) + (weight * rest)[..., None] * np.log1p(-RATES)
    layers = np.exp(logs - logs.max(axis=2, keepdims=True))
    level, rising = layers.prod(axis=0), layers[-1]
    for inner in layers[-2::-1]:
        rising = inner * (rising @ RISE)
    by_innermost_rate = LEVEL_OVERLAP * level + (1 - LEVEL_OVERLAP) * rising
    return level, by_innermost_rate @ START


def _answers(cores: Cores, cells: tuple[IntVector, IntVector]) -> FloatMatrix:
    """Cells × rates: the log-likelihood of the known answers, if that much is noise."""
    stray_rate = (cores.counts[cells] + 0.5) / (cores.layer_sizes[:, cells[0]].sum(axis=0) + 1)
    wrong = ANSWER_UNCERTAINTY + (1 - 2 * ANSWER_UNCERTAINTY) * (RATES / stray_rate[:, None]).clip(
        max=1
    )
    corrected, kept = cores.corrected[cells][:, None], cores.kept[cells][:, None]
    return corrected * np.log(wrong) + kept * np.log1p(-wrong)


def _log_mixture(pure: FloatMatrix, overlapping: FloatMatrix, chance: FloatMatrix) -> FloatMatrix:
    return np.log((1 - chance) * pure + chance * overlapping + np.finfo(float).tiny)
