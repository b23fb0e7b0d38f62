"""The steps that make and rank the groups, in order."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ncrt_core.arrays import FloatMatrix, FloatVector, IntMatrix, IntVector
from ncrt_core.review.groups.cells import find_cells
from ncrt_core.review.groups.standing import Standing
from ncrt_core.review.groups.tree import best_cut, merged_sums, ward_merges
from ncrt_core.review.groups.values import ValueVotes

LOOKS = 100  # an afternoon's work: the groups are cut so that this many fix the most
LEAST_GAIN = 0.05  # labels that one more look must be expected to fix
CELLS = 1_500
LEAST_DOUBT = 0.002  # no undecided row is above suspicion
MIXING = 0.6  # how fast a group's purity falls with its variance


def find_groups(
    rows: FloatMatrix, twin: IntVector, standing: Standing, votes: ValueVotes, seed: int
) -> IntVector:
    """Each row's group, numbered from 0 by the wrong labels that a look is expected to fix."""
    # A group never mixes given classes, nor rows that are on their way to different ones.
    lot = _numbered(standing.given + 1, standing.outcome)
    of_row = _numbered(lot, twin)
    first = np.unique(of_row, return_index=True)[1]
    places, value_doubt = votes.read(rows[first], standing.outcome[first])

    staying, waiting = standing.outcome == standing.given, ~standing.certain
    doubt = np.maximum(standing.doubt, value_doubt[of_row] * staying) * waiting
    proposed = (1 - standing.doubt) * (waiting & ~staying)
    doubt = doubt + LEAST_DOUBT * np.where(waiting, 1, 1e-6)
    cell, merges = _grow_trees(places, lot[first], np.bincount(of_row, np.sqrt(doubt)), seed)

    moments = _moments(places, np.bincount(of_row, doubt), cell)
    gains = _expected_fixes(moments), _expected_fixes(merged_sums(merges, moments))
    group_of_cell = best_cut(merges, *gains, LOOKS, LEAST_GAIN)
    group = group_of_cell[cell][of_row]

    worth = _expected_fixes(_members(group_of_cell) @ moments) + np.bincount(group, proposed)
    return np.argsort(np.argsort(-worth, kind="stable"))[group]


def _numbered(major: IntVector, minor: IntVector) -> IntVector:
    """A number for each pair of values, in order of first appearance."""
    return pd.factorize(major.astype(np.int64) * (int(minor.max()) + 1) + minor)[0]


def _members(cluster: IntVector, weights: FloatVector | None = None) -> csr_array:
    """Clusters × members; multiplying by it sums over each cluster."""
    weights = np.ones(len(cluster)) if weights is None else weights
    return csr_array((weights.astype(np.float32), (cluster, np.arange(len(cluster)))))


def _grow_trees(
    places: FloatMatrix, lot: IntVector, weights: FloatVector, seed: int
) -> tuple[IntVector, IntMatrix]:
    """Each point's cell, and the merges that join the cells of each lot into one tree."""
    rng = np.random.default_rng(seed)
    cell, merges, made = np.empty(len(places), dtype=int), [], 0
    need = np.sqrt(weights) / np.sqrt(weights).sum()
    for part in pd.Series(lot).groupby(lot).indices.values():
        points, weight = places[part], weights[part]
        own = find_cells(points, need[part], int(np.ceil(CELLS * need[part].sum())), rng)
        masses = np.bincount(own, weight)
        merges.append(made + ward_merges(_members(own, weight) @ points / masses[:, None], masses))
        cell[part] = made + own
        made += len(masses)
    return cell, np.vstack(merges)


def _moments(places: FloatMatrix, doubt: FloatVector, cell: IntVector) -> FloatMatrix:
    """For each cell, the sums of doubt, doubt × squared length, and doubt × place."""
    members = _members(cell, doubt)
    lengths = np.einsum("ij,ij->i", places, places)
    return np.c_[members.sum(axis=1), members @ lengths, members @ places].astype(np.float64)


def _expected_fixes(moments: FloatMatrix) -> FloatVector:
    """A cluster's wrong labels, times the chance that it is pure enough to be decided whole."""
    doubt, means = moments[:, 0], moments[:, 1:] / moments[:, :1]
    variance = means[:, 0] - (means[:, 1:] ** 2).sum(axis=1)
    return doubt * np.exp(-MIXING * variance.clip(0))
