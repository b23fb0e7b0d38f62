"""What the two papers' methods read from the labels around a row: weighted votes, and scores."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.methods.base import NEW_ROW, Scores, scores_from, support

MIN_FREQUENCY = 0.3  # a row with this share of its own label around it lies among its class
MIN_ROWS = 20  # fewer such rows say nothing of how many labels the class lost
MAX_WEIGHT = 2.5


@dataclass(frozen=True, eq=False)
class NeighbourVote:
    """Both rows × classes, with each row's own label left out."""

    frequencies: FloatMatrix  # the source of entropy and support
    probabilities: FloatMatrix  # the source of proposal and confidence


def score_rows(
    fitted: NeighbourVote,
    vote_on_new: Callable[[FloatMatrix], NeighbourVote],
    rows: FloatMatrix,
    labels: IntVector,
    reference: IntVector,
) -> Scores:
    """Reference rows are looked up in `fitted`; new ones go to `vote_on_new`."""
    frequencies, probabilities = fitted.frequencies[reference], fitted.probabilities[reference]
    if (new := reference == NEW_ROW).any():
        vote = vote_on_new(rows[new])
        frequencies[new], probabilities[new] = vote.frequencies, vote.probabilities
    return scores_from(frequencies, probabilities, labels)


def vote_weights(frequencies: FloatMatrix, labels: IntVector) -> FloatVector:
    """For each class, how much more a vote must count to make up for the labels that it lost.

    Where half of an attack is labelled benign, a plain vote among its rows is a coin toss.
    `frequencies` should come from wide neighbourhoods, in which chance gathers no class.
    """
    own = pd.Series(support(frequencies, labels))
    typical = own[own >= MIN_FREQUENCY].groupby(labels[own >= MIN_FREQUENCY])
    kept = typical.median()[typical.size() >= MIN_ROWS]
    weights = (kept.max() / kept).reindex(range(frequencies.shape[1]), fill_value=1.0)
    return weights.to_numpy().clip(1, MAX_WEIGHT)


def outvoted(frequencies: FloatMatrix, labels: IntVector) -> BoolVector:
    """Some other class has a larger share than the row's label."""
    return (support(frequencies, labels) < frequencies.max(axis=1)) & (labels != UNLABELLED)
