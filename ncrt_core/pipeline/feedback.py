"""An analyst's decisions as evidence about the rows around them, under any method.

A method counts a decided row as one label among many, so the hundreds in a mislabelled block
outvote the ten that were corrected. But a correction made where the file's labels all agree says
that they are wrong together. One made among mixed labels is an ordinary slip, and says no more.
"""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.features.exact_search import nearest
from ncrt_core.methods.base import Scores, normalised_entropy
from ncrt_core.pipeline.groups.value_votes import ValueVotes

MOST_DECISIONS = 2_000  # of a larger number, those that the rows' values foretold least
SURROUNDINGS = 25  # the rows around a decided one
MOST_DISSENT = 0.4  # with this share of them far off or otherwise labelled, it was in no block
REACH = 1.2  # of a decision, in radii of its surroundings
LEAST_REACH, MOST_REACH = 0.28, 0.7  # the table's own spread is about 1
HEARD = 10  # the nearest decisions, for each row
STEADINESS = 0.5  # in decisions: the weight of the scan's view, at even odds from the row's values
DOUBT_RANGE = 0.01, 0.5  # values alone neither shield a row nor condemn it


@dataclass(frozen=True, eq=False)
class Precedents:
    rows: IntVector
    reach: FloatVector
    force: FloatVector  # 1 for a correction in a block; 0 for a slip, or a label that was kept


def heed_decisions(
    scores: Scores,
    rows: FloatMatrix,
    given: IntVector,
    taught: IntVector,
    certain: BoolVector,
    training: BoolVector,
    seed: int,
) -> Scores:
    """`scores`, moved toward the corrections made to similar rows of the same given class."""
    decided = certain & training & (given != UNLABELLED)
    if not (decided & (taught != given)).any():
        return scores
    classes = scores.beliefs.shape[1]
    return _pulled(scores, pull_of_decisions(rows, given, taught, decided, training, classes, seed))


def pull_of_decisions(
    rows: FloatMatrix,
    given: IntVector,
    taught: IntVector,
    decided: BoolVector,
    training: BoolVector,
    classes: int,
    seed: int,
) -> FloatMatrix:
    """The share of each row's belief that passes to each class other than its given one."""
    known = training & (taught != UNLABELLED)
    votes = ValueVotes(rows[known], taught[known], np.ones(known.sum()), classes, seed)
    places, doubt = votes.read(rows, taught.clip(0))
    chosen = np.flatnonzero(decided)[np.argsort(-doubt[decided], kind="stable")[:MOST_DECISIONS]]
    precedents = _weigh(chosen, places, given, taught, training & (given != UNLABELLED))

    pull = np.zeros((len(rows), classes))
    for label in np.unique(given[precedents.rows[precedents.force > 0]]):
        hearers = np.flatnonzero(given == label)
        source, nearness = _listen(places[hearers], places, precedents, given == label)
        odds = 1 / doubt[hearers].clip(*DOUBT_RANGE) - 1
        weight = nearness / (nearness.sum(axis=1) + STEADINESS * np.sqrt(odds))[:, None]
        verdicts = taught[precedents.rows[source]]
        np.add.at(pull, (hearers[:, None], verdicts), weight * precedents.force[source])
    return pull


def _weigh(
    chosen: IntVector, places: FloatMatrix, given: IntVector, taught: IntVector, among: BoolVector
) -> Precedents:
    distance, index = nearest(places[chosen], places[among], min(SURROUNDINGS, int(among.sum())))
    dissent = ((given[among][index] != given[chosen, None]) | (distance > MOST_REACH)).mean(axis=1)
    force = (1 - dissent / MOST_DISSENT).clip(0) * (taught[chosen] != given[chosen])
    return Precedents(chosen, (REACH * distance[:, -1]).clip(LEAST_REACH, MOST_REACH), force)


def _listen(
    hearers: FloatMatrix, places: FloatMatrix, precedents: Precedents, alike: BoolVector
) -> tuple[IntVector, FloatMatrix]:
    """Each hearer's nearest precedents among the `alike` rows, and how near, from 0 to 1."""
    own = np.flatnonzero(alike[precedents.rows])
    distance, index = nearest(hearers, places[precedents.rows[own]], min(HEARD, len(own)))
    return own[index], np.exp(-((distance / precedents.reach[own[index]]) ** 2))


def _pulled(scores: Scores, pull: FloatMatrix) -> Scores:
    left = 1 - pull.sum(axis=1)
    beliefs = scores.beliefs * left[:, None] + pull
    change = normalised_entropy(beliefs) - normalised_entropy(scores.beliefs)
    entropy = (scores.entropy + change).clip(0, 1)
    return Scores(entropy, scores.support * left, beliefs, scores.lookalike)
