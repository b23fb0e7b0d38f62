"""One opinion from many: a log-linear blend, fitted by the likelihood of the given labels."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from ncrt_core.arrays import FloatMatrix, FloatVector


def undo_noise(votes: FloatMatrix, noise: FloatMatrix) -> FloatMatrix:
    shares = (votes @ np.linalg.pinv(noise).astype(np.float32)).clip(1e-9)
    return np.log(shares / shares.sum(axis=-1, keepdims=True) + 0.003)


def blend(clues: FloatMatrix, weights: FloatVector) -> FloatMatrix:
    return softmax(np.tensordot(weights, clues, 1), axis=1)


def fit_weights(clues: FloatMatrix, shares: FloatMatrix, noise: FloatMatrix) -> FloatVector:
    start = np.full(len(clues), 1.5 / len(clues))

    def loss(weights: FloatVector) -> tuple[float, FloatVector]:
        truth = blend(clues, weights)
        given = truth @ noise
        slope = truth * ((shares / given) @ noise.T - 1)
        cost = -(shares * np.log(given)).sum() + 2 * ((weights - start) ** 2).sum()
        return cost, 4 * (weights - start) - np.tensordot(clues, slope, 2)

    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(start)).x
