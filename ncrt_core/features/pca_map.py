"""A first 2-D map of a feature space, and the frame that every map is put in."""

import numpy as np

from ncrt_core.arrays import FloatMatrix
from ncrt_core.features.sampling import fair_sample

LANDMARKS = 10_000  # points from which a map is worked out
JITTER = 0.002  # of the map's width, so that identical rows can be seen and hovered


def pca_map(points: FloatMatrix, seed: int = 0) -> FloatMatrix:
    """Ready at once, for use until UMAP is."""
    sample = points[fair_sample(np.ones(len(points)), LANDMARKS, seed)]
    axes = np.zeros((points.shape[1], 2), dtype=np.float32)
    widest = np.linalg.eigh(np.atleast_2d(np.cov(sample.T)))[1][:, ::-1][:, :2]
    axes[:, : widest.shape[1]] = widest
    return spread_out(points @ axes, seed)


def spread_out(places: FloatMatrix, seed: int) -> FloatMatrix:
    """Scaled to the unit square, with piles of identical points shaken apart."""
    width = np.ptp(places, axis=0)
    scaled = (places - places.min(axis=0)) / np.where(width > 0, width, 1)
    return (scaled + np.random.default_rng(seed).normal(0, JITTER, scaled.shape)).astype(np.float32)
