"""One opinion from several: a weighted product, fitted by the likelihood of the given labels."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ncrt_core.arrays import FloatMatrix, FloatVector, as_shares
from ncrt_core.methods.combined.label_likelihood import Sightings

# For the regions' class, then the shares at each reach.
FAINT = np.array([0.001, 0.03, 0.03, 0.03])  # a share this small is barely told from none
USUAL_WEIGHTS = np.array([0.9, 0.7, 0.3, 0.1])
STIFFNESS = 8.0  # holds the weights near the usual ones where labels say little
MAX_WEIGHT = 3.0
ENOUGH = 10_000  # labels: more do not move four weights


@dataclass(frozen=True, eq=False)
class Blend:
    weights: FloatVector
    doubt: float  # the share that a class keeps where no evidence speaks for it

    def apply(self, evidence: FloatMatrix) -> FloatMatrix:
        """`evidence` is kinds × points × classes."""
        odds = np.expm1(np.tensordot(self.weights, strengths(evidence), 1))
        return as_shares(as_shares(odds) + self.doubt)


def strengths(evidence: FloatMatrix) -> FloatMatrix:
    return np.log1p(evidence / FAINT[:, None, None])


def fit_blend(evidence: FloatMatrix, sightings: Sightings, rng: np.random.Generator) -> Blend:
    sample = rng.permutation(len(sightings.bundle))[:ENOUGH]
    doubt = 0.1 / len(sample)
    # Classes run down from here on: numpy sums that way many times faster.
    clues = strengths(evidence[:, sightings.bundle[sample]]).transpose(0, 2, 1).copy()
    likelihood, weight = sightings.likelihood[sample].T.copy(), sightings.weight[sample]

    def loss(weights: FloatVector) -> tuple[float, FloatVector]:
        odds = np.expm1(np.tensordot(weights, clues, 1)) + 1e-9
        total = odds.sum(axis=0)
        foreseen = (odds * likelihood).sum(axis=0) / total
        chance = foreseen + doubt * likelihood.sum(axis=0)
        slope = (likelihood - foreseen) * (odds + 1) * (weight / chance / total)
        strain = weights - USUAL_WEIGHTS
        cost = STIFFNESS * strain @ strain - weight @ np.log(chance)
        return cost, 2 * STIFFNESS * strain - np.tensordot(clues, slope, 2)

    bounds = [(0, MAX_WEIGHT)] * len(USUAL_WEIGHTS)
    best = minimize(loss, USUAL_WEIGHTS, jac=True, bounds=bounds, tol=1e-6).x
    return Blend(best, doubt)
