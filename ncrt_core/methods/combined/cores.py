"""The labels in each class's core: the most typical rows of its region.

Rows are ranked by the labels around them and never by their own, so the counts are unbiased.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.features.neighbours import Neighbours
from ncrt_core.methods.combined.class_regions import assign_regions, rows_holding

LAYERS = np.array([0.2, 0.4, 0.6])  # where each layer of the core ends, in shares of a region
CONTACT_NEIGHBOURS = 7  # neighbours, not counting identical rows


@dataclass(frozen=True, eq=False)
class KnownAnswers:
    """Rows that an analyst decided one at a time."""

    fold: IntVector
    given: IntVector
    decided: IntVector


@dataclass(frozen=True, eq=False)
class Cores:
    """In each matrix, the core's class runs down and the label runs across."""

    found: BoolVector  # the classes that have a core
    layers: FloatMatrix  # rows, one matrix a layer, the innermost first
    contact: FloatMatrix  # the share of the core's neighbours that lie in the label's region
    corrected: FloatMatrix  # known answers: rows with the label that were given the core's class
    kept: FloatMatrix  # and those that kept the label

    @cached_property
    def counts(self) -> FloatMatrix:
        return self.layers.sum(axis=0)

    @cached_property
    def layer_sizes(self) -> FloatMatrix:
        """Layers × classes, in rows."""
        return self.layers.sum(axis=2)


def find_cores(
    around: FloatMatrix, votes: FloatMatrix, near: Neighbours, answers: KnownAnswers
) -> Cores:
    """`around` holds the label frequencies around each fold, its own left out."""
    region, classes = assign_regions(around, votes), votes.shape[1]
    # Noise strikes row by row, so here every row counts: n identical rows cast only √n votes.
    rows = votes * votes.sum(axis=1, keepdims=True)
    layers = np.zeros((len(LAYERS), classes, classes))
    contact, corrected, kept = np.zeros((3, classes, classes))
    distinct = near.distance > 0
    adjacent = distinct & (distinct.cumsum(axis=1) <= CONTACT_NEIGHBOURS)
    for owner in np.unique(region):
        members = np.flatnonzero(region == owner)
        ranked = members[np.argsort(-around[members, owner], kind="stable")]
        ends = rows_holding(votes[ranked], LAYERS * votes[ranked].sum())
        layers[:, owner] = [rows[layer].sum(axis=0) for layer in np.split(ranked, ends)[:-1]]

        core = ranked[: ends[-1]]
        beside = region[near.rows[core][adjacent[core]]]
        contact[owner] = np.bincount(beside[beside != owner], minlength=classes) / max(
            len(beside), 1
        )
        inside = np.isin(answers.fold, core)
        given, decided = answers.given[inside], answers.decided[inside]
        corrected[owner] = np.bincount(given[decided == owner], minlength=classes)
        kept[owner] = np.bincount(given[decided == given], minlength=classes)
    return Cores(np.isin(np.arange(classes), region), layers, contact, corrected, kept)
