"""2-D maps of a feature space: PCA at once, and UMAP, whose other rows sit beside a sample's."""

import warnings

import numpy as np

from ncrt_core.arrays import FloatMatrix, IntVector, batches
from ncrt_core.features.neighbours import NeighbourIndex
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.schema.duplicates import unique_rows

LANDMARKS = 10_000  # points from which a map is worked out
JITTER = 0.002  # of the map's width, so that identical rows can be seen and hovered
NEIGHBOURS = 15
EPOCHS = 200
PLACED_AT_ONCE = 100_000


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


def umap_map(points: FloatMatrix, classes: IntVector, seed: int = 0) -> FloatMatrix:
    """`classes` only helps to choose the landmarks; the layout itself never sees a label."""
    unique = unique_rows(points)
    chosen = fair_sample(rarity(classes[unique.first]), LANDMARKS, seed)
    if len(chosen) <= NEIGHBOURS:
        return pca_map(points, seed)
    landmarks = points[unique.first[chosen]]
    index = NeighbourIndex(landmarks, NEIGHBOURS - 1, seed)
    laid_out = _umap(landmarks, index, seed)
    places = np.empty((len(unique.first), 2), dtype=np.float32)
    places[chosen] = laid_out
    others = np.setdiff1d(np.arange(len(places)), chosen)
    # Millions of rows may ask, so even this few points are searched by cells.
    nearest = NeighbourIndex(landmarks, 1, seed, exact_limit=LANDMARKS // 2, by_cells=True)
    for part in (others[batch] for batch in batches(len(others), PLACED_AT_ONCE)):
        places[part] = laid_out[nearest.nearest_to(points[unique.first[part]]).rows[:, 0]]
    return spread_out(places[unique.of_row], seed)


def _umap(landmarks: FloatMatrix, index: NeighbourIndex, seed: int) -> FloatMatrix:
    from umap import UMAP

    found = index.among_themselves()
    own = np.arange(len(landmarks))  # UMAP counts a point as its own first neighbour
    graph = np.c_[own, found.rows], np.c_[0 * own, found.distance].astype(np.float32)
    model = UMAP(
        NEIGHBOURS,
        min_dist=0.3,
        n_epochs=EPOCHS,
        init=pca_map(landmarks, seed),  # a spectral start is slow on a graph of many components
        precomputed_knn=graph,
        force_approximation_algorithm=True,
        compatibility_layout=True,
        random_state=seed,
        n_jobs=1,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn")  # about transform(), not used here
        return model.fit_transform(landmarks)
