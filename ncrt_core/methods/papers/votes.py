"""What the two papers' methods read from class shares: support, weighted votes and scores."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.methods.base import NEW_ROW, Scores, scores_from, support

HOME_SHARE = 0.3  # a class is at home where it has this share of the labels
HOME_ROWS = 20  # fewer rows at home say nothing of how many labels it lost
MAX_WEIGHT = 2.5


@dataclass(frozen=True, eq=False)
class Opinion:
    """Both rows × classes, with each row's own label left out."""

    shares: FloatMatrix  # the source of entropy and support
    beliefs: FloatMatrix  # the source of proposal and confidence


def score_rows(
    fitted: Opinion,
    judge: Callable[[FloatMatrix], Opinion],
    rows: FloatMatrix,
    labels: IntVector,
    reference: IntVector,
) -> Scores:
    """Reference rows are looked up in `fitted`; new ones go to `judge`."""
    shares, beliefs = fitted.shares[reference], fitted.beliefs[reference]
    if (new := reference == NEW_ROW).any():
        opinion = judge(rows[new])
        shares[new], beliefs[new] = opinion.shares, opinion.beliefs
    return scores_from(shares, beliefs, labels)


def vote_weights(shares: FloatMatrix, labels: IntVector) -> FloatVector:
    """For each class, how much more a vote must count to make up for the labels that it lost.

    Where half of an attack is labelled benign, a plain vote among its rows is a coin toss.
    `shares` should come from wide neighbourhoods, in which chance makes no class a home.
    """
    own = pd.Series(support(shares, labels))
    homes = own[own >= HOME_SHARE].groupby(labels[own >= HOME_SHARE])
    kept = homes.median()[homes.size() >= HOME_ROWS]
    weights = (kept.max() / kept).reindex(range(shares.shape[1]), fill_value=1.0)
    return weights.to_numpy().clip(1, MAX_WEIGHT)


def outvoted(shares: FloatMatrix, labels: IntVector) -> BoolVector:
    """Some other class has a larger share than the row's label."""
    return (support(shares, labels) < shares.max(axis=1)) & (labels != UNLABELLED)
