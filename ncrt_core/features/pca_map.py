"""A first 2-D map of a feature space, and the frame that every map is put in."""

import numpy as np

from ncrt_core.arrays import FloatMatrix
from ncrt_core.features.sampling import fair_sample

LANDMARKS = 10_000  # points from which a map is worked out
JITTER = 0.002  # of the map's width, so that identical rows can be seen and hovered


def pca_map(points: FloatMatrix, seed: int = 0) -> FloatMatrix:
    """Ready at once, for use until UMAP is."""
    from sklearn.decomposition import PCA  # slow to load, and a stored map needs none of it

    sample = points[fair_sample(np.ones(len(points)), LANDMARKS, seed)]
    places = np.zeros((len(points), 2), dtype=np.float32)
    with np.errstate(invalid="ignore"):  # identical rows have no variance to share out
        pca = PCA(min(2, *sample.shape), svd_solver="covariance_eigh").fit(sample)
    places[:, : pca.n_components_] = pca.transform(points)
    return spread_out(places, seed)


def spread_out(places: FloatMatrix, seed: int) -> FloatMatrix:
    """Scaled to the unit square, with piles of identical points shaken apart."""
    width = np.ptp(places, axis=0)
    scaled = (places - places.min(axis=0)) / np.where(width > 0, width, 1)
    return (scaled + np.random.default_rng(seed).normal(0, JITTER, scaled.shape)).astype(np.float32)
