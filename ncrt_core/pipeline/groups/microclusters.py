"""Any number of points as a few small cells, finest where the points matter and lie far apart."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils import gen_batches

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector

ROUNDS = 8
BATCH = 4_000


def find_cells(
    points: FloatMatrix, weights: FloatVector, count: int, rng: np.random.Generator
) -> tuple[IntVector, IntVector]:
    """About `count` central points, and each point's nearest: k-means++, many centres a round."""
    if len(points) <= count:
        return np.unique(points, axis=0, return_index=True, return_inverse=True)[1:]
    cell = np.zeros(len(points), dtype=int)
    gap = np.full(len(points), np.inf)
    lengths = np.einsum("ij,ij->i", points, points)
    chances, drawn = weights, -(-count // ROUNDS)
    for _ in range(min(ROUNDS, count)):
        centres = np.argpartition(-chances / rng.exponential(size=len(points)), drawn - 1)[:drawn]
        for batch in gen_batches(len(points), BATCH):
            gaps = points[batch] @ (-2 * points[centres].T)
            gaps += lengths[centres]
            nearest = gaps.argmin(axis=1)
            least = (gaps[np.arange(len(gaps)), nearest] + lengths[batch]).clip(0)
            cell[batch] = np.where(least < gap[batch], centres[nearest], cell[batch])
            gap[batch] = np.minimum(least, gap[batch])
        chances = weights * np.sqrt(gap)
    return np.unique(cell, return_inverse=True)


def membership(cluster: IntVector, weights: FloatVector | None = None) -> csr_array:
    """Clusters × members; multiplying by it sums over each cluster."""
    weights = np.ones(len(cluster)) if weights is None else weights
    return csr_array((weights.astype(np.float32), (cluster, np.arange(len(cluster)))))
