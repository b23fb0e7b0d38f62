"""The 2-D map of a feature space."""

import warnings

import numpy as np

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector
from ncrt_core.features.neighbours import NeighbourIndex
from ncrt_core.tables import find_twins

LANDMARKS = 10_000  # distinct points that UMAP lays out; the others sit by their nearest one
NEIGHBOURS = 15
EPOCHS = 200
JITTER = 0.002  # of the map's width, so that identical rows can be seen and hovered
PART = 100_000


def fair_sample(weight: FloatVector, count: int, seed: int) -> IntVector:
    """`count` places drawn without replacement, each as readily as its weight says."""
    if len(weight) <= count:
        return np.arange(len(weight))
    keys = np.random.default_rng(seed).exponential(size=len(weight)) / weight
    return np.sort(np.argpartition(keys, count)[:count])


def rarity(classes: IntVector) -> FloatVector:
    """Sampling weights that keep a rare class in sight and still show a big one as big."""
    shifted = classes - classes.min()
    return np.bincount(shifted)[shifted] ** -0.5


def pca_map(points: FloatMatrix, seed: int = 0) -> FloatMatrix:
    """Ready at once, for use until UMAP is."""
    sample = points[fair_sample(np.ones(len(points)), LANDMARKS, seed)]
    axes = np.zeros((points.shape[1], 2), dtype=np.float32)
    widest = np.linalg.eigh(np.atleast_2d(np.cov(sample.T)))[1][:, ::-1][:, :2]
    axes[:, : widest.shape[1]] = widest
    return _spread(points @ axes, seed)


def umap_map(points: FloatMatrix, classes: IntVector, seed: int = 0) -> FloatMatrix:
    """`classes` only helps to choose the landmarks; the layout itself never sees a label."""
    twins = find_twins(points)
    chosen = fair_sample(rarity(classes[twins.first]), LANDMARKS, seed)
    if len(chosen) <= NEIGHBOURS:
        return pca_map(points, seed)
    landmarks = points[twins.first[chosen]]
    index = NeighbourIndex(landmarks, NEIGHBOURS - 1, seed)
    laid_out = _umap(landmarks, index, seed)
    places = np.empty((len(twins.first), 2), dtype=np.float32)
    places[chosen] = laid_out
    others = np.setdiff1d(np.arange(len(places)), chosen)
    nearest = NeighbourIndex(landmarks, 1, seed, exact_limit=LANDMARKS - 1, by_cells=True)
    for start in range(0, len(others), PART):
        part = others[start : start + PART]
        places[part] = laid_out[nearest.nearest_to(points[twins.first[part]]).index[:, 0]]
    return _spread(places[twins.of_row], seed)


def _umap(landmarks: FloatMatrix, index: NeighbourIndex, seed: int) -> FloatMatrix:
    from umap import UMAP

    found = index.among_themselves()
    own = np.arange(len(landmarks))  # UMAP counts a point as its own first neighbour
    graph = np.c_[own, found.index], np.c_[0 * own, found.distance].astype(np.float32)
    model = UMAP(
        NEIGHBOURS,
        min_dist=0.3,
        n_epochs=EPOCHS,
        init=pca_map(landmarks, seed),  # a spectral start is slow on a graph of many islands
        precomputed_knn=graph,
        force_approximation_algorithm=True,
        compatibility_layout=True,
        random_state=seed,
        n_jobs=1,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn")  # about transform(), not used here
        return model.fit_transform(landmarks)


def _spread(places: FloatMatrix, seed: int) -> FloatMatrix:
    """Scaled to the unit square, with piles of identical points shaken apart."""
    width = np.ptp(places, axis=0)
    scaled = (places - places.min(axis=0)) / np.where(width > 0, width, 1)
    return (scaled + np.random.default_rng(seed).normal(0, JITTER, scaled.shape)).astype(np.float32)
