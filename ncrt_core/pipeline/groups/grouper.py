"""The steps that make and rank the groups, in order."""

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from ncrt_core.arrays import FloatMatrix, FloatVector, IntMatrix, IntVector
from ncrt_core.features.exact_search import nearest
from ncrt_core.pipeline.groups.hierarchy import best_cut, merged_sums, ward_merges
from ncrt_core.pipeline.groups.microclusters import find_cells, membership
from ncrt_core.pipeline.groups.standing import Standing
from ncrt_core.pipeline.groups.value_votes import ValueVotes
from ncrt_core.pipeline.groups.worth import (
    USUAL_VARIANCE,
    block_chance,
    expected_fixes,
    moments,
    purity,
    variance,
)

LOOKS = 100  # an afternoon's work: the groups are cut so that this many fix the most
LEAST_GAIN = 0.05  # labels that one more look must be expected to fix
CELLS = 1_800
LEAST_DOUBT = 0.004  # no undecided row is above suspicion
MOST_DOUBT = 0.25  # rows that are surely wrong are no more mixed, and need no finer groups
NO_DOUBT = 1e-9  # of a decided row: as a weight, it cannot be zero
PART = 100_000


class Grouper:
    """Cuts some rows into groups. Any row then joins the group of the nearest cell of its lot.

    A lot is the rows with one given class and one outcome. No group mixes lots.
    """

    def __init__(
        self, rows: FloatMatrix, twin: IntVector, standing: Standing, classes: int, seed: int
    ) -> None:
        self._classes = classes
        self._votes = ValueVotes(rows, standing.outcome, standing.trust, classes, seed)
        lot = self._lots(standing)
        point = pd.factorize(lot * (int(twin.max()) + 1) + twin)[0]
        first = np.unique(point, return_index=True)[1]
        places, value_doubt = self._votes.read(rows[first], standing.outcome[first])

        doubt = np.maximum(standing.doubt, value_doubt[point] * standing.staying)
        doubt = np.where(standing.certain, NO_DOUBT, doubt.clip(max=MOST_DOUBT) + LEAST_DOUBT)
        # With the doubt itself as a weight, trusted rows would be free to pollute any cluster.
        centre, cell, merges = _grow_trees(places, lot[first], _sums(point, np.sqrt(doubt)), seed)
        of_cells = moments(places, _sums(point, doubt), cell)
        gains = expected_fixes(of_cells), expected_fixes(merged_sums(merges, of_cells))
        self._group = best_cut(merges, *gains, LOOKS, LEAST_GAIN)
        self._centres, self._lot = places[centre], lot[first][centre]
        # The last entries are for the lots that none of these rows is in.
        self._variances = np.append(variance(membership(self._group) @ of_cells), USUAL_VARIANCE)
        self._sizes = np.append(np.bincount(self._group[cell][point]), 1)

    def place(self, rows: FloatMatrix, standing: Standing) -> pd.DataFrame:
        """Each row's `group`, as yet unranked, and what the row adds to the `worth` of a look."""
        parts = [self._place(rows[p], standing.of(p)) for p in gen_batches(len(rows), PART)]
        return pd.concat(parts, ignore_index=True)

    def _place(self, rows: FloatMatrix, standing: Standing) -> pd.DataFrame:
        places, value_doubt = self._votes.read(rows, standing.outcome)
        lot, made = self._lots(standing), len(self._sizes) - 1
        group = made + lot
        for name, members in pd.Series(lot).groupby(lot).indices.items():
            if len(cells := np.flatnonzero(self._lot == name)):
                closest = nearest(places[members], self._centres[cells], 1)[1][:, 0]
                group[members] = self._group[cells[closest]]
        variances, sizes = self._variances[group.clip(max=made)], self._sizes[group.clip(max=made)]
        # A look fixes the labels that it finds wrong, and those whose proposals it accepts.
        in_block = block_chance(value_doubt * standing.staying, variances, sizes)
        found = np.maximum(standing.doubt, in_block) * purity(variances)
        accepted = (1 - standing.doubt) * ~standing.staying
        # In whole units, so that a sum is the same in any order.
        worth = (1 + (found + accepted) / NO_DOUBT).astype(np.int64) * ~standing.certain
        return pd.DataFrame({"group": group, "worth": worth})

    def _lots(self, standing: Standing) -> IntVector:
        return (standing.given.astype(np.int64) + 1) * self._classes + standing.outcome


def group_worth(*placed: pd.DataFrame) -> pd.DataFrame:
    """Placed rows, or earlier results of this, as one line for each group."""
    return pd.concat(placed).groupby("group", as_index=False)["worth"].sum()


def number_groups(placed: pd.DataFrame) -> pd.Series:
    """Each group's number, from 0, by the wrong labels that a look is expected to fix."""
    ranked = group_worth(placed).sort_values("worth", ascending=False, kind="stable")
    return pd.Series(np.arange(len(ranked)), ranked["group"])


def _sums(cluster: IntVector, values: FloatVector) -> FloatVector:
    return np.bincount(cluster, values).astype(float)


def _grow_trees(
    places: FloatMatrix, lot: IntVector, weights: FloatVector, seed: int
) -> tuple[IntVector, IntVector, IntMatrix]:
    """Each cell's central point, each point's cell, and the merges that join each lot's cells."""
    rng = np.random.default_rng(seed)
    need = np.sqrt(weights) / np.sqrt(weights).sum()
    cell, centres, merges, made = np.empty(len(places), dtype=int), [], [], 0
    for part in pd.Series(lot).groupby(lot, sort=False).indices.values():
        points, weight = places[part], weights[part]
        centre, own = find_cells(points, need[part], int(np.ceil(CELLS * need[part].sum())), rng)
        masses = _sums(own, weight)
        merges.append(
            made + ward_merges(membership(own, weight) @ points / masses[:, None], masses)
        )
        centres.append(part[centre])
        cell[part] = made + own
        made += len(masses)
    return np.concatenate(centres), cell, np.vstack(merges)
