"""Explaining rows and groups: what they lie near, and what they resemble."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.features.neighbours import nearest
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.findings.finding import Finding
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.explanations.profiles import Profiles, Reason

NEIGHBOURS = 8
EXAMPLES = 4  # typical members of a group, and as many odd ones
REFERENCE = 20_000  # trusted rows among which a look-alike is sought
MEMBERS = 20_000
SEARCHED = 100_000  # rows among which a row's neighbours are sought


@dataclass(frozen=True, eq=False)
class Explanation:
    rival: int | None  # the other class that the rows resemble most
    rival_label: str | None  # the concrete label to offer for it
    reasons: list[Reason]
    examples: IntVector  # a row's neighbours, or a group's typical members
    odd: IntVector  # a group's least typical members


def commonest(codes: IntVector) -> int:
    values, counts = np.unique(codes, return_counts=True)
    return int(values[counts.argmax()])


class Explainer:
    """Remembers each explanation, since the review queue asks about the same rows repeatedly."""

    def __init__(self, result: ScanResult) -> None:
        self._data = data = result.data
        self._result = result
        clean = result.status(result.suggested) == Status.CLEAN
        labelled = (result.given != UNLABELLED) & ~data.held_out
        # Without their hard rows, classes that overlap would seem to lie well apart.
        overlapping = [c for overlap in result.overlaps for c in overlap.classes]
        kept = np.isin(result.given, overlapping) & (result.proposal == result.given)
        # A class with no clean row is still a class to compare with.
        self._trusted = labelled & (clean | kept | ~np.isin(result.given, result.given[clean]))
        # In new traffic a class may have no labelled row, and then those proposed it stand in.
        proposal = result.proposal
        stand_in = ~np.isin(proposal, result.given[labelled]) & ~data.held_out
        self._classes = np.where(stand_in, proposal, result.given)
        self._trusted |= stand_in
        self._rows: dict[int, Explanation] = {}
        self._groups: dict[int, Explanation] = {}

    @cached_property
    def _profiles(self) -> Profiles:
        return Profiles(self._data, self._classes, self._trusted)

    @cached_property
    def _reference(self) -> IntVector:
        pool = np.flatnonzero(self._trusted)
        return pool[fair_sample(rarity(self._classes[pool]), REFERENCE, seed=0)]

    @cached_property
    def _searched(self) -> tuple[IntVector, FloatMatrix]:
        """Training rows and their points: all of a small table's, and a sample of a large one's."""
        pool = np.flatnonzero(~self._data.held_out)
        pool = pool[fair_sample(rarity(self._result.given[pool]), SEARCHED, seed=0)]
        return pool, self._result.points[pool].astype(np.float64)

    def _neighbours(self, rows: IntVector) -> list[IntVector]:
        """A row's duplicates come first, in the sample or not."""
        pool, points = self._searched
        _, found = nearest(self._result.points[rows], points, min(NEIGHBOURS + 1, len(pool)))
        unique_row = self._result.unique_row
        duplicates = np.flatnonzero(np.isin(unique_row, unique_row[rows]) & ~self._data.held_out)
        unique_row_of, lists = unique_row[duplicates], []
        for row, near in zip(rows, pool[found], strict=True):
            both = pd.unique(
                np.append(duplicates[unique_row_of == unique_row[row]][: NEIGHBOURS + 1], near)
            )
            lists.append(both[both != row][:NEIGHBOURS])
        return lists

    def _rival(self, rows: IntVector, probes: IntVector) -> tuple[int | None, str | None]:
        """What the scan proposes for most of the rows, or else likens them to, or the nearest."""
        result = self._result
        given = result.given[rows[0]]
        moved = rows[result.proposal[rows] != given]
        if 2 * len(moved) >= len(rows):
            rival = commonest(result.proposal[moved])
            offered = result.offered[moved[result.proposal[moved] == rival]]
            return rival, result.labels[commonest(offered)]
        others = self._reference[self._classes[self._reference] != given]
        if not len(others):
            return None, None
        likened = self._classes[others] == commonest(result.lookalike[rows])
        others = others[likened] if likened.any() else others
        _, found = nearest(result.points[probes], result.points[others], min(3, len(others)))
        near = others[found.ravel()]
        rival = commonest(self._classes[near])
        near = near[self._classes[near] == rival]
        own = result.given[near] == rival
        labels = np.where(own, self._data.labels.codes[near], result.offered[near])
        return rival, result.labels[commonest(labels)]

    def _explain(
        self, sets: list[IntVector], probes: list[IntVector], shown: list[IntVector]
    ) -> list[Explanation]:
        rivals = list(map(self._rival, sets, probes))
        given = [int(self._result.given[rows[0]]) for rows in sets]
        asked = [
            (rows, own, own if rival is None else rival)
            for rows, own, (rival, _) in zip(sets, given, rivals, strict=True)
        ]
        parts = zip(rivals, self._profiles.reasons(asked), shown, strict=True)
        return [Explanation(*rival, why, rows, odd=rows[:0]) for rival, why, rows in parts]

    def at_rows(self, rows: IntVector) -> list[Explanation]:
        if new := [row for row in rows.tolist() if row not in self._rows]:
            alone = list(np.array(new)[:, None])
            found = self._explain(alone, alone, self._neighbours(np.array(new)))
            self._rows.update(zip(new, found, strict=True))
        return [self._rows[row] for row in rows.tolist()]

    def _at_finding(self, rows: IntVector, finding: Finding, shown: IntVector) -> Explanation:
        """Against the attack that it names, or else against the rest of the rows' own class."""
        data, given = self._data, self._result.given
        is_named = [
            n == finding.true_label and n not in data.benign_classes for n in data.labels.names
        ]
        own, theirs = commonest(given[rows]), given[np.array([*is_named, False])[data.labels.codes]]
        rival = int(theirs[0]) if len(theirs) and theirs[0] != own else None
        (why,) = self._profiles.reasons([(rows[given[rows] == own], own, rival)], finding.columns)
        return Explanation(rival, None, why, shown, odd=rows[:0])

    def _members(self, rows: IntVector) -> IntVector:
        """A sample of them, the most typical first."""
        sample = rows[:: 1 + len(rows) // MEMBERS]
        points = self._result.points[sample]
        order = sample[np.argsort(((points - np.median(points, axis=0)) ** 2).sum(axis=1))]
        distinct = order[np.sort(np.unique(self._result.unique_row[order], return_index=True)[1])]
        return distinct if len(distinct) >= 2 * EXAMPLES else order

    def at_group(self, rows: IntVector, finding: Finding | None = None) -> Explanation:
        key = hash((rows.tobytes(), finding and finding.id))
        if key not in self._groups:
            order = self._members(rows)
            if finding and not finding.restates_scores:
                explanation = self._at_finding(rows, finding, order[:EXAMPLES])
            else:
                probes = order[:: 1 + len(order) // (4 * EXAMPLES)]
                (explanation,) = self._explain([rows], [probes], [order[:EXAMPLES]])
            self._groups[key] = replace(explanation, odd=order[EXAMPLES:][::-1][:EXAMPLES])
        return self._groups[key]


@lru_cache(maxsize=2)
def explainer_for(result: ScanResult) -> Explainer:
    return Explainer(result)
