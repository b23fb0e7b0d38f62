"""SilentSentinel's anchors: the rows whose labels are trusted enough to spread."""

import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.methods.base import support
from ncrt_core.methods.papers.votes import outvoted

ANCHOR_SHARE = 0.2
NETWORK_WEIGHT = 0.3  # more, and a class too rare for five epochs to learn has no anchor


def class_anchors(
    predicted: FloatMatrix, labels: IntVector, share: float = ANCHOR_SHARE
) -> BoolVector:
    """The paper's choice: the lowest-loss 20% of each class. Rows that tie stand together."""
    by_class = pd.Series(support(predicted, labels)).groupby(labels)
    easier = by_class.rank(method="min", ascending=False) - 1
    return (easier < share * by_class.transform("size")).to_numpy() & (labels != UNLABELLED)


def local_anchors(
    predicted: FloatMatrix, around: FloatMatrix, labels: IntVector, vote_weight: FloatVector
) -> BoolVector:
    """Every row whose label leads when the network and the labels `around` it vote together.

    A class's lowest losses all lie in one of its clusters, so the paper's choice leaves its
    other clusters to the anchors of other classes.
    """
    together = NETWORK_WEIGHT * predicted + (1 - NETWORK_WEIGHT) * around
    return ~outvoted(together * vote_weight, labels) & (labels != UNLABELLED)
