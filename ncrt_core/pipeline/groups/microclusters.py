"""Any number of points as a few small cells, finest where the points matter and lie far apart."""

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector
from ncrt_core.features.neighbours import nearest

ROUNDS = 8


def find_microclusters(
    points: FloatMatrix, weights: FloatVector, count: int, rng: np.random.Generator
) -> tuple[IntVector, IntVector]:
    """About `count` central points, and each point's nearest: k-means++, many centres a round."""
    if len(points) <= count:
        return np.unique(points, axis=0, return_index=True, return_inverse=True)[1:]
    cell = np.zeros(len(points), dtype=int)
    gap = np.full(len(points), np.inf)
    chances, drawn = weights, -(-count // ROUNDS)
    for _ in range(min(ROUNDS, count)):
        centres = np.argpartition(-chances / rng.exponential(size=len(points)), drawn - 1)[:drawn]
        distance, closest = nearest(points, points[centres], 1, np.float32)
        cell = np.where(distance[:, 0] < gap, centres[closest[:, 0]], cell)
        gap = np.minimum(distance[:, 0], gap)
        chances = weights * gap
    return np.unique(cell, return_inverse=True)


def membership(cluster: IntVector, weights: FloatVector | None = None) -> csr_array:
    """Clusters × members; multiplying by it sums over each cluster."""
    weights = np.ones(len(cluster)) if weights is None else weights
    return csr_array((weights.astype(np.float32), (cluster, np.arange(len(cluster)))))
