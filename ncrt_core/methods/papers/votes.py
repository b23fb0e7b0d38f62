"""What the two papers' methods read from the labels around a row: votes, scores and thresholds."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.methods.base import NEW_ROW, Scores, normalised_entropy, scores_from, support

MIN_FREQUENCY = 0.3  # a row with this share of its own label around it lies among its class
MIN_ROWS = 20  # fewer such rows say nothing of how many labels the class lost
MAX_WEIGHT = 2.5
ENTROPY_MARGIN = 0.2
SUPPORT_SHARE = 0.6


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


def suggest_entropy(frequencies: FloatMatrix) -> float:
    """θh, from the table: in effect twice the classes that a typical row has around it.

    It is lower where hardly any row is that mixed, so that a clean table's borders stay hard.
    """
    typical, high = np.quantile(normalised_entropy(frequencies), [0.5, 0.95])
    return _on_slider(min(typical + 1 / np.log2(frequencies.shape[1]), high + ENTROPY_MARGIN))


def suggest_support(vote: NeighbourVote, labels: IntVector) -> float:
    """θp: well under the typical support, unless that would pass outvoted rows as clean."""
    own = support(vote.frequencies, labels)
    labelled, disputed = own[labels != UNLABELLED], own[outvoted(vote.probabilities, labels)]
    typical = np.median(labelled) if len(labelled) else 1.0
    floor = np.quantile(disputed, 0.98) + 0.01 if len(disputed) else 0.0
    return _on_slider(max(SUPPORT_SHARE * float(typical), float(floor), 0.01))


def _on_slider(value: float) -> float:
    return min(ceil(100 * value), 100) / 100
