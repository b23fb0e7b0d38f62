"""Exact neighbours for small searches, which take less time than scikit-learn takes to set up."""

import numpy as np

from ncrt_core.arrays import FloatMatrix, IntMatrix

PAIRS = 2_000_000  # whose distances are held at once


def nearest(asked: FloatMatrix, among: FloatMatrix, count: int) -> tuple[FloatMatrix, IntMatrix]:
    """Distances and places, nearest first."""
    asked, among = np.asarray(asked, np.float64), np.asarray(among, np.float64)
    lengths = np.einsum("ij,ij->i", among, among)
    distance, index = np.empty((len(asked), count)), np.empty((len(asked), count), dtype=int)
    step = 1 + PAIRS // len(among)
    for batch in (slice(start, start + step) for start in range(0, len(asked), step)):
        gaps = (-2 * asked[batch]) @ among.T
        gaps += lengths
        best = gaps.argmin(axis=1)[:, None] if count == 1 else gaps.argpartition(count - 1)
        gaps = np.take_along_axis(gaps, best[:, :count], axis=1)
        order = gaps.argsort(axis=1)
        index[batch] = np.take_along_axis(best, order, axis=1)
        distance[batch] = np.take_along_axis(gaps, order, axis=1)
    return np.sqrt((distance + np.einsum("ij,ij->i", asked, asked)[:, None]).clip(0)), index
