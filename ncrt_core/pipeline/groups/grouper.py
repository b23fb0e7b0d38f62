"""The steps that make and rank the groups, in order."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncrt_core.arrays import (
    UNLABELLED,
    BoolVector,
    FloatMatrix,
    FloatVector,
    IntMatrix,
    IntVector,
    batches,
)
from ncrt_core.features.neighbours import nearest
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.config import PART
from ncrt_core.pipeline.groups.hierarchy import best_cut, merged_sums, ward_merges
from ncrt_core.pipeline.groups.microclusters import find_microclusters, membership
from ncrt_core.pipeline.groups.value_votes import ValueVotes
from ncrt_core.pipeline.groups.worth import (
    USUAL_VARIANCE,
    block_chance,
    expected_fixes,
    moments,
    purity,
    variance,
)
from ncrt_core.pipeline.result import ScanResult

LOOKS = 100  # an afternoon's work: the groups are cut so that this many fix the most
LEAST_GAIN = 0.05  # labels that one more look must be expected to fix
CELLS = 1_800
LEAST_DOUBT = 0.004  # no undecided row is above suspicion
MOST_DOUBT = 0.25  # rows that are surely wrong are no more mixed, and need no finer groups
NO_DOUBT = 1e-9  # of a decided row: as a weight, it cannot be zero


class _RowState(NamedTuple):
    """Some rows' labels as they would stand with the proposals and the decisions applied."""

    stratum: IntVector  # the same for rows with one given class and one outcome
    outcome: IntVector  # the decided class; else the proposal for a noisy or unlabelled row
    staying: BoolVector  # the outcome is the given class
    doubt: FloatVector  # how likely the method holds the outcome to be wrong
    trust: FloatVector  # 1, but less for a hard row, as its support falls short
    certain: BoolVector

    def of(self, rows: IntVector | slice) -> "_RowState":
        return _RowState._make(values[rows] for values in self)


def _row_state(result: ScanResult, decided: IntVector) -> _RowState:
    status, certain, given = result.status(), decided != UNLABELLED, result.given
    moved = np.isin(status, (Status.NOISY, Status.UNLABELLED))
    outcome = np.select([certain, moved], [decided, result.proposal], given)
    doubt = np.select([certain, moved], [0, 1 - result.confidence], result.suspicion)
    trust, hard = np.ones(len(given)), (status == Status.HARD) & ~certain
    trust[hard] = result.support[hard] / (result.thresholds or result.suggested).min_support
    stratum = (given.astype(np.int64) + 1) * len(result.classes) + outcome
    return _RowState(stratum, outcome, outcome == given, doubt, trust, certain)


class Grouper:
    """Cuts a `sample` of rows into groups. Any row then joins the group of its nearest cell.

    No group mixes given classes, or outcomes. `decided` is UNLABELLED for undecided rows.
    """

    def __init__(
        self,
        rows: FloatMatrix,
        result: ScanResult,
        decided: IntVector,
        sample: IntVector,
        seed: int,
    ) -> None:
        rows, state = rows[sample], _row_state(result, decided).of(sample)
        stratum, unique_row = state.stratum, result.unique_row[sample]
        self._votes = ValueVotes(rows, state.outcome, state.trust, len(result.classes), seed)
        point = pd.factorize(stratum * (int(unique_row.max()) + 1) + unique_row)[0]
        first = np.unique(point, return_index=True)[1]
        places, value_doubt, _ = self._votes.read(rows[first], state.outcome[first])

        doubt = np.maximum(state.doubt, value_doubt[point] * state.staying)
        doubt = np.where(state.certain, NO_DOUBT, doubt.clip(max=MOST_DOUBT) + LEAST_DOUBT)
        # With the doubt itself as a weight, trusted rows would be free to pollute any cluster.
        centre, cell, merges = _grow_trees(
            places, stratum[first], _sums(point, np.sqrt(doubt)), seed
        )
        of_cells = moments(places, _sums(point, doubt), cell)
        gains = expected_fixes(of_cells), expected_fixes(merged_sums(merges, of_cells))
        self._group = best_cut(merges, *gains, LOOKS, LEAST_GAIN)
        self._centres, self._stratum = places[centre], stratum[first][centre]
        # The last entries are for the strata that none of these rows is in.
        self._variances = np.append(variance(membership(self._group) @ of_cells), USUAL_VARIANCE)
        self._sizes = np.append(np.bincount(self._group[cell][point]), 1)

    def place(self, rows: FloatMatrix, result: ScanResult, decided: IntVector) -> pd.DataFrame:
        """Each row's `group`, as yet unranked, and what the row adds to the `worth` of a look.

        `in_block` is the chance that it is wrong together with its group, and belongs to `rival`.
        """
        state = _row_state(result, decided)
        parts = [self._place(rows[p], state.of(p)) for p in batches(len(rows), PART)]
        return pd.concat(parts, ignore_index=True)

    def _place(self, rows: FloatMatrix, state: _RowState) -> pd.DataFrame:
        places, value_doubt, rival = self._votes.read(rows, state.outcome)
        stratum, made = state.stratum, len(self._sizes) - 1
        group = made + stratum
        for name, members in pd.Series(stratum).groupby(stratum).indices.items():
            if len(cells := np.flatnonzero(self._stratum == name)):
                closest = nearest(places[members], self._centres[cells], 1).rows[:, 0]
                group[members] = self._group[cells[closest]]
        variances, sizes = self._variances[group.clip(max=made)], self._sizes[group.clip(max=made)]
        # A look fixes the labels that it finds wrong, and those whose proposals it accepts.
        in_block = block_chance(value_doubt * state.staying, variances, sizes)
        found = np.maximum(state.doubt, in_block) * purity(variances)
        accepted = (1 - state.doubt) * ~state.staying
        # In whole units, so that a sum is the same in any order.
        worth = (1 + (found + accepted) / NO_DOUBT).astype(np.int64) * ~state.certain
        return pd.DataFrame({"group": group, "worth": worth, "in_block": in_block, "rival": rival})


def group_worth(*placed: pd.DataFrame) -> pd.DataFrame:
    """Placed rows, or earlier results of this, as one line for each group."""
    return pd.concat(placed).groupby("group", as_index=False)["worth"].sum()


def number_groups(placed: pd.DataFrame, findings: int) -> pd.Series:
    """Each group's number: the findings', and then by the wrong labels that a look should fix."""
    ranked = group_worth(placed).sort_values("worth", ascending=False, kind="stable")["group"]
    order = np.append(np.arange(findings), ranked[ranked >= findings])
    return pd.Series(np.arange(len(order)), order)


def _sums(cluster: IntVector, values: FloatVector) -> FloatVector:
    return np.bincount(cluster, values).astype(float)


def _grow_trees(
    places: FloatMatrix, stratum: IntVector, weights: FloatVector, seed: int
) -> tuple[IntVector, IntVector, IntMatrix]:
    """Each cell's central point, each point's cell, and the merges within each stratum."""
    rng = np.random.default_rng(seed)
    need = np.sqrt(weights) / np.sqrt(weights).sum()
    cell, centres, merges, made = np.empty(len(places), dtype=int), [], [], 0
    for part in pd.Series(stratum).groupby(stratum, sort=False).indices.values():
        points, weight = places[part], weights[part]
        centre, own = find_microclusters(
            points, need[part], int(np.ceil(CELLS * need[part].sum())), rng
        )
        masses = _sums(own, weight)
        merges.append(
            made + ward_merges(membership(own, weight) @ points / masses[:, None], masses)
        )
        centres.append(part[centre])
        cell[part] = made + own
        made += len(masses)
    return np.concatenate(centres), cell, np.vstack(merges)
