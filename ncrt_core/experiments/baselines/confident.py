"""Confident Learning: cleanlab, given each row's classes by a network that has not seen it."""

import warnings

import numpy as np

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.errors import InputError
from ncrt_core.experiments.baselines.plain import warm_up
from ncrt_core.experiments.task import Task
from ncrt_core.methods.papers.network import predict_probabilities

try:
    from cleanlab.filter import find_label_issues
except ImportError:
    raise InputError(
        'Confident Learning needs cleanlab. Install it with: pip install "cleanlab>=2.9"'
    ) from None

FOLDS = 3


def confident_learning(task: Task) -> IntVector:
    rng = np.random.default_rng(task.seed)
    fold = rng.permutation(len(task.labels)) % FOLDS
    shares = np.zeros((len(task.labels), task.classes))
    for number in range(FOLDS):
        unseen = fold == number
        shares[unseen] = predict_probabilities(warm_up(task, rng, ~unseen), task.rows[unseen])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "May not flag all")  # said of every class of one row
        flagged = find_label_issues(task.labels, shares, n_jobs=1)
    return np.where(flagged, UNLABELLED, task.labels)
