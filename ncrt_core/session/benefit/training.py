"""The two trainings that every comparison rests on."""

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.errors import InputError
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.session.export.plan import ExportPlan

MOST_ROWS = 30_000
TREES, MOST_LEAVES = 30, 2_000
LEAF_CELLS = 500_000  # leaves times classes, which is what a tree's memory grows with


def sampled(plan: ExportPlan, among: BoolVector) -> IntVector:
    """By the file's labels alone: to favour the changed rows would flatter the review."""
    pool = np.flatnonzero(among)
    if len(pool) <= MOST_ROWS:
        return pool
    return pool[fair_sample(rarity(plan.session.decided.original[pool]), MOST_ROWS, seed=0)]


def predict_twice(plan: ExportPlan, training: IntVector, asked: IntVector) -> np.ndarray:
    """The labels given to `asked`: a line as learnt from the file, and a line from the export."""
    decided, features = plan.session.decided, plan.session.data.features
    exported = np.where(plan.written[training], decided.label[training], UNLABELLED)
    versions = decided.original[training], exported
    if any((labels == UNLABELLED).all() for labels in versions):
        raise InputError("Without the tested rows and their twins, no labelled row is left.")
    encoding = fit_encoding(features.iloc[training])
    rows, test_rows = (encoding.apply(features.iloc[part]) for part in (training, asked))
    return np.stack([_predict(rows, labels, test_rows) for labels in versions])


def _predict(rows: FloatMatrix, labels: IntVector, asked: FloatMatrix) -> IntVector:
    from sklearn.ensemble import ExtraTreesClassifier  # slow to load

    known = labels != UNLABELLED
    leaves = min(MOST_LEAVES, LEAF_CELLS // len(np.unique(labels)))
    forest = ExtraTreesClassifier(TREES, max_leaf_nodes=leaves, n_jobs=-1, random_state=0)
    return forest.fit(rows[known], labels[known]).predict(asked)
