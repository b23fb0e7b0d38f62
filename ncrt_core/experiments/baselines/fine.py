"""FINE: a rightly labelled row's features line up with the main direction of its class."""

import numpy as np
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.experiments.baselines.plain import warm_up
from ncrt_core.experiments.task import Task
from ncrt_core.methods.papers.network import outputs


def aligned(features: FloatMatrix, seed: int) -> BoolVector:
    """Of one class's rows, those in the upper part of a two-part mixture over their alignment."""
    direction = np.linalg.svd(features, full_matrices=False).Vh[0]
    alignment = (normalize(features) @ direction)[:, None].astype(np.float64) ** 2
    if np.ptp(alignment) < 1e-6:  # nothing to split
        return np.ones(len(features), dtype=bool)
    mixture = GaussianMixture(2, random_state=seed)
    return mixture.fit_predict(alignment) == mixture.means_.argmax()


def fine(task: Task) -> IntVector:
    features = outputs(warm_up(task, np.random.default_rng(task.seed))[:-1], task.rows)
    kept = np.zeros(len(task.labels), dtype=bool)
    for code in np.unique(task.labels):
        kept[task.labels == code] = aligned(features[task.labels == code], task.seed)
    return np.where(kept, task.labels, UNLABELLED)
