"""Class probabilities from several kinds of evidence: a product with fitted weights."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ncrt_core.arrays import FloatMatrix, FloatVector, normalise
from ncrt_core.methods.combined.label_likelihood import LabelLikelihood

# For the regions' class, then the label frequencies in each size of neighbourhood.
FAINT = np.array([0.001, 0.03, 0.03, 0.03])  # a share this small is barely told from none
USUAL_WEIGHTS = np.array([0.9, 0.7, 0.3, 0.1])
PRIOR_STRENGTH = 8.0  # holds the weights near the usual ones where labels say little
MAX_WEIGHT = 3.0
ENOUGH = 10_000  # labels: more do not move four weights


@dataclass(frozen=True, eq=False)
class Blend:
    weights: FloatVector
    floor: float  # the probability that a class keeps where there is no evidence for it

    def apply(self, evidence: FloatMatrix) -> FloatMatrix:
        """`evidence` is kinds × points × classes."""
        odds = np.expm1(np.tensordot(self.weights, strengths(evidence), 1))
        return normalise(normalise(odds) + self.floor)


def strengths(evidence: FloatMatrix) -> FloatMatrix:
    return np.log1p(evidence / FAINT[:, None, None])


def fit_blend(evidence: FloatMatrix, observed: LabelLikelihood, rng: np.random.Generator) -> Blend:
    sample = rng.permutation(len(observed.fold))[:ENOUGH]
    floor = 0.1 / len(sample)
    # Classes run down from here on: numpy sums that way many times faster.
    strength = strengths(evidence[:, observed.fold[sample]]).transpose(0, 2, 1).copy()
    likelihood, weight = observed.likelihood[sample].T.copy(), observed.weight[sample]

    def loss(weights: FloatVector) -> tuple[float, FloatVector]:
        odds = np.expm1(np.tensordot(weights, strength, 1)) + 1e-9
        total = odds.sum(axis=0)
        predicted = (odds * likelihood).sum(axis=0) / total
        chance = predicted + floor * likelihood.sum(axis=0)
        slope = (likelihood - predicted) * (odds + 1) * (weight / chance / total)
        deviation = weights - USUAL_WEIGHTS
        cost = PRIOR_STRENGTH * deviation @ deviation - weight @ np.log(chance)
        return cost, 2 * PRIOR_STRENGTH * deviation - np.tensordot(strength, slope, 2)

    bounds = [(0, MAX_WEIGHT)] * len(USUAL_WEIGHTS)
    best = minimize(loss, USUAL_WEIGHTS, jac=True, bounds=bounds, tol=1e-6).x
    return Blend(best, floor)
