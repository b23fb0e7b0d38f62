"""An analyst's decisions as evidence about the rows around them, under any method.

A method counts a decided row as one label among many, so the hundreds in a mislabelled block
outvote the ten that were corrected. But a correction made where the file's labels all agree says
that they are wrong together. One made among mixed labels is a single error, and says no more.
"""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.features.neighbours import nearest
from ncrt_core.methods.base import Scores, normalised_entropy
from ncrt_core.pipeline.groups.value_votes import ValueVotes
from ncrt_core.schema.labelled_table import LabelledTable

MOST_DECISIONS = 2_000  # of a larger number, those that the rows' values predicted worst
NEIGHBOURS = 25  # the rows around a decided one
MOST_DISSENT = 0.4  # with this share of them far off or otherwise labelled, it was in no block
BANDWIDTH = 1.2  # of a decision's kernel, in distances to its farthest neighbour
LEAST_BANDWIDTH, MOST_BANDWIDTH = 0.28, 0.7  # the table's own spread is about 1
NEAREST_DECISIONS = 10  # that count for each row
SCAN_WEIGHT = 0.5  # in decisions: the weight of the scan's view, at even odds from the row's values
DOUBT_RANGE = 0.01, 0.5  # values alone neither clear a label nor rule it out


@dataclass(frozen=True, eq=False)
class ReviewedTable:
    """A table with what analysts decided about it, as a scan learns from it."""

    data: LabelledTable
    names: tuple[str, ...]  # the table's labels, then any that decisions brought in
    labels: IntVector  # each row's after the decisions: an index into `names`, or UNLABELLED
    certain: BoolVector  # an analyst chose or confirmed that label
    one_by_one: BoolVector  # in a decision about that row alone
    bounded: BoolVector  # by a finding, rule or selection, which left out the rest on purpose
    withheld: BoolVector  # dropped, or marked unsure, so that its label is not learnt from

    @property
    def examples(self) -> BoolVector:
        return self.certain & ~self.bounded

    @classmethod
    def undecided(cls, data: LabelledTable) -> "ReviewedTable":
        none = np.zeros(len(data.held_out), dtype=bool)
        return cls(data, data.labels.names, data.labels.codes, none, none, none, none)


def apply_nearby_decisions(
    scores: Scores,
    rows: FloatMatrix,
    given: IntVector,
    current: IntVector,
    examples: BoolVector,
    training: BoolVector,
    seed: int,
    new_rows: FloatMatrix | None = None,
) -> Scores:
    """`scores`, moved toward the corrections made to similar `rows` of the same given class.

    `examples` are the decided rows that stand for others like them.
    If the scores are those of `new_rows`, each of those is taken to have its likeliest class.
    """
    labelled = training & (given != UNLABELLED)
    decided = np.flatnonzero(examples & labelled)
    if (current[decided] == given[decided]).all():
        return scores
    known, classes = training & (current != UNLABELLED), scores.probabilities.shape[1]
    votes = ValueVotes(rows[known], current[known], np.ones(known.sum()), classes, seed)
    places, doubt, _ = votes.read(rows, current.clip(0))
    decided = decided[np.argsort(-doubt[decided], kind="stable")[:MOST_DECISIONS]]
    centres, old, new = places[decided], given[decided], current[decided]

    distance, near = nearest(centres, places[labelled], min(NEIGHBOURS, int(labelled.sum())))
    dissent = ((given[labelled][near] != old[:, None]) | (distance > MOST_BANDWIDTH)).mean(axis=1)
    # 1 for a correction in a block; 0 for a single error, or a label that was kept.
    strength = (1 - dissent / MOST_DISSENT).clip(0) * (new != old)
    bandwidth = (BANDWIDTH * distance[:, -1]).clip(LEAST_BANDWIDTH, MOST_BANDWIDTH)

    if new_rows is not None:
        given = scores.probabilities.argmax(axis=1)
        places, doubt, _ = votes.read(new_rows, given)
    moved = np.zeros_like(scores.probabilities)  # the probability that passes to each class
    for label in np.unique(old[strength > 0]):
        members, own = np.flatnonzero(given == label), np.flatnonzero(old == label)
        distance, near = nearest(places[members], centres[own], min(NEAREST_DECISIONS, len(own)))
        kernel = np.exp(-((distance / bandwidth[own[near]]) ** 2))
        odds = 1 / doubt[members].clip(*DOUBT_RANGE) - 1
        weight = kernel / (kernel.sum(axis=1) + SCAN_WEIGHT * np.sqrt(odds))[:, None]
        np.add.at(moved, (members[:, None], new[own[near]]), weight * strength[own[near]])

    left = 1 - moved.sum(axis=1)
    probabilities = scores.probabilities * left[:, None] + moved
    change = normalised_entropy(probabilities) - normalised_entropy(scores.probabilities)
    entropy = (scores.entropy + change).clip(0, 1)
    return Scores(entropy, scores.support * left, probabilities, scores.lookalike)
