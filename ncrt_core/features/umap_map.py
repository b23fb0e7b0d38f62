"""The UMAP map: a sample is laid out, and every other row sits by its nearest one."""

import warnings

import numpy as np

from ncrt_core.arrays import FloatMatrix, IntVector, batches
from ncrt_core.features.neighbours import NeighbourIndex
from ncrt_core.features.pca_map import LANDMARKS, pca_map, spread_out
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.schema.duplicates import unique_rows

NEIGHBOURS = 15
EPOCHS = 200
PART = 100_000


def umap_map(points: FloatMatrix, classes: IntVector, seed: int = 0) -> FloatMatrix:
    """`classes` only helps to choose the landmarks; the layout itself never sees a label."""
    duplicates = unique_rows(points)
    chosen = fair_sample(rarity(classes[duplicates.first]), LANDMARKS, seed)
    if len(chosen) <= NEIGHBOURS:
        return pca_map(points, seed)
    landmarks = points[duplicates.first[chosen]]
    index = NeighbourIndex(landmarks, NEIGHBOURS - 1, seed)
    laid_out = _umap(landmarks, index, seed)
    places = np.empty((len(duplicates.first), 2), dtype=np.float32)
    places[chosen] = laid_out
    others = np.setdiff1d(np.arange(len(places)), chosen)
    # Millions of rows may ask, so even this few points are searched by cells.
    nearest = NeighbourIndex(landmarks, 1, seed, exact_limit=LANDMARKS // 2, by_cells=True)
    for part in (others[batch] for batch in batches(len(others), PART)):
        places[part] = laid_out[nearest.nearest_to(points[duplicates.first[part]]).rows[:, 0]]
    return spread_out(places[duplicates.of_row], seed)


def _umap(landmarks: FloatMatrix, index: NeighbourIndex, seed: int) -> FloatMatrix:
    from umap import UMAP

    found = index.among_themselves()
    own = np.arange(len(landmarks))  # UMAP counts a point as its own first neighbour
    graph = np.c_[own, found.rows], np.c_[0 * own, found.distance].astype(np.float32)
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
