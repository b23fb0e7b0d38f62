"""Errors that grow commoner toward a class's border, which a steady rate cannot describe."""

import numpy as np

from ncrt_core.arrays import FloatMatrix
from ncrt_core.methods.combined.territories import Territory

LARGE = 0.1  # of the votes
VAGUE = 0.07  # a territory whose rates have a larger standard error is no witness
LEEWAY = 1.2  # T's rates may be too low by this factor
DRIFT_BY_EXCESS = 6  # a rate that grows outward ends at this many times the ring's clear excess
MAX_DRIFT = 0.45  # at a half, a class could not be told from its neighbour


def large_ones(territories: list[Territory], votes: float) -> list[Territory]:
    return [place for place in territories if place.size >= LARGE * votes]


def estimate_drift(territories: list[Territory], matrix: FloatMatrix, votes: float) -> float:
    """From the wrong labels in the rings that neither T nor the nearness of a class explains.

    Only the tidiest large classes count: one that stays pure shows that the others overlap.
    """
    witnesses = [place for place in large_ones(territories, votes) if place.fading[1] < VAGUE]
    if not witnesses:
        return 0.0
    excess = np.array(
        [
            1
            - place.ring[place.owner] / place.ring.sum()
            - LEEWAY * (1 - matrix[place.owner, place.owner])
            for place in witnesses
        ]
    )
    error = np.array([place.fading[1] for place in witnesses])
    tidiest = excess - 1.5 * error <= (excess + 1.5 * error).min()
    weights = tidiest * np.array([place.size for place in witnesses])
    weights /= weights.sum()
    unexplained = excess - np.minimum([place.mingling for place in witnesses], excess.clip(0))
    clear = weights @ unexplained - 2.5 * np.linalg.norm(weights * error)
    return float(np.clip(DRIFT_BY_EXCESS * clear, 0, MAX_DRIFT))
