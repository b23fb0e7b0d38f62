"""The steps that make and rank the groups, in order."""

import numpy as np
import pandas as pd

from ncrt_core.arrays import FloatMatrix, FloatVector, IntMatrix, IntVector
from ncrt_core.review.groups.cells import find_cells, membership
from ncrt_core.review.groups.standing import Standing
from ncrt_core.review.groups.tree import best_cut, merged_sums, ward_merges
from ncrt_core.review.groups.values import ValueVotes
from ncrt_core.review.groups.worth import block_chance, expected_fixes, moments, purity, variance

LOOKS = 100  # an afternoon's work: the groups are cut so that this many fix the most
LEAST_GAIN = 0.05  # labels that one more look must be expected to fix
CELLS = 1_800
LEAST_DOUBT = 0.004  # no undecided row is above suspicion
MOST_DOUBT = 0.25  # rows that are surely wrong are no more mixed, and need no finer groups
NO_DOUBT = 1e-9  # of a decided row: as a weight, it cannot be zero


def find_groups(
    rows: FloatMatrix, twin: IntVector, standing: Standing, votes: ValueVotes, seed: int
) -> IntVector:
    """Each row's group, numbered from 0 by the wrong labels that a look is expected to fix."""
    # A lot is the rows with one given class and one outcome. No group mixes lots.
    lot = _numbered(standing.given + 1, standing.outcome)
    point = _numbered(lot, twin)
    first = np.unique(point, return_index=True)[1]
    places, value_doubt = votes.read(rows[first], standing.outcome[first])
    value_doubt = value_doubt[point] * standing.staying

    doubt = np.maximum(standing.doubt, value_doubt).clip(max=MOST_DOUBT)
    doubt = np.where(standing.certain, NO_DOUBT, doubt + LEAST_DOUBT)
    # With the doubt itself as a weight, trusted rows would be free to pollute any cluster.
    cell, merges = _grow_trees(places, lot[first], _sums(point, np.sqrt(doubt)), seed)
    of_cells = moments(places, _sums(point, doubt), cell)
    gains = expected_fixes(of_cells), expected_fixes(merged_sums(merges, of_cells))
    group_of_cell = best_cut(merges, *gains, LOOKS, LEAST_GAIN)

    variances = variance(membership(group_of_cell) @ of_cells)
    return _ranked(group_of_cell[cell][point], variances, standing, value_doubt)


def _ranked(
    group: IntVector, variances: FloatVector, standing: Standing, value_doubt: FloatVector
) -> IntVector:
    """A look fixes the labels that it finds wrong, and those whose proposals it accepts."""
    in_block = block_chance(value_doubt, variances[group], np.bincount(group)[group])
    found = np.maximum(standing.doubt, in_block) * purity(variances)[group]
    accepted = (1 - standing.doubt) * ~standing.staying
    worth = _sums(group, (found + accepted + NO_DOUBT) * ~standing.certain)
    return np.argsort(np.argsort(-worth, kind="stable"))[group]


def _numbered(major: IntVector, minor: IntVector) -> IntVector:
    """A number for each pair of values, in order of first appearance."""
    return pd.factorize(major.astype(np.int64) * (int(minor.max()) + 1) + minor)[0]


def _sums(cluster: IntVector, values: FloatVector) -> FloatVector:
    return np.bincount(cluster, values).astype(float)


def _grow_trees(
    places: FloatMatrix, lot: IntVector, weights: FloatVector, seed: int
) -> tuple[IntVector, IntMatrix]:
    """Each point's cell, and the merges that join the cells of each lot into one tree."""
    rng = np.random.default_rng(seed)
    need = np.sqrt(weights) / np.sqrt(weights).sum()
    cell, merges, made = np.empty(len(places), dtype=int), [], 0
    for part in pd.Series(lot).groupby(lot).indices.values():
        points, weight = places[part], weights[part]
        own = find_cells(points, need[part], int(np.ceil(CELLS * need[part].sum())), rng)
        masses = _sums(own, weight)
        merges.append(
            made + ward_merges(membership(own, weight) @ points / masses[:, None], masses)
        )
        cell[part] = made + own
        made += len(masses)
    return cell, np.vstack(merges)
