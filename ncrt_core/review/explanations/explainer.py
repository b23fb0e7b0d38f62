"""A closer look at rows and groups: what they lie near, and what they resemble."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.features.exact_search import nearest
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.overlap import training_overlaps
from ncrt_core.pipeline.result import Findings
from ncrt_core.review.explanations.profiles import Profiles, Reason
from ncrt_core.schema.labelled_table import LabelledTable

NEIGHBOURS = 8
EXAMPLES = 4  # typical members of a group, and as many odd ones
REFERENCE = 20_000  # trusted rows among which a look-alike is sought
MEMBERS = 20_000
SEARCHED = 100_000  # rows among which a row's neighbours are sought


@dataclass(frozen=True, eq=False)
class Look:
    rival: int | None  # the other class that the rows resemble most
    rival_label: str | None  # the concrete label to offer for it
    reasons: list[Reason]
    examples: IntVector  # a row's neighbours, or a group's typical members
    odd: IntVector  # a group's least typical members


def commonest(codes: IntVector) -> int:
    values, counts = np.unique(codes, return_counts=True)
    return int(values[counts.argmax()])


class Lens:
    """Remembers each look, since the review queue asks about the same rows again and again."""

    def __init__(self, data: LabelledTable, findings: Findings) -> None:
        self._data, self._findings = data, findings
        clean = findings.status(findings.suggested) == Status.CLEAN
        labelled = (findings.given != UNLABELLED) & ~data.held_out
        # Without their hard rows, classes that overlap would seem to lie well apart.
        overlapping = [c for overlap in training_overlaps(findings, data) for c in overlap.classes]
        kept = np.isin(findings.given, overlapping) & (findings.evidence.proposal == findings.given)
        # A class with no clean row is still a class to compare with.
        self._trusted = labelled & (clean | kept | ~np.isin(findings.given, findings.given[clean]))
        # In new traffic a class may have no labelled row, and then those proposed it stand in.
        proposal = findings.evidence.proposal
        stand_in = ~np.isin(proposal, findings.given[labelled]) & ~data.held_out
        self._classes = np.where(stand_in, proposal, findings.given)
        self._trusted |= stand_in
        self._rows: dict[int, Look] = {}
        self._groups: dict[int, Look] = {}

    @cached_property
    def _profiles(self) -> Profiles:
        return Profiles(self._data.features, self._classes, self._trusted)

    @cached_property
    def _reference(self) -> IntVector:
        pool = np.flatnonzero(self._trusted)
        return pool[fair_sample(rarity(self._classes[pool]), REFERENCE, seed=0)]

    @cached_property
    def _searched(self) -> tuple[IntVector, FloatMatrix]:
        """Training rows and their points: all of a small table's, and a sample of a large one's."""
        pool = np.flatnonzero(~self._data.held_out)
        pool = pool[fair_sample(rarity(self._findings.given[pool]), SEARCHED, seed=0)]
        return pool, self._findings.points[pool].astype(np.float64)

    def _neighbours(self, rows: IntVector) -> list[IntVector]:
        """A row's twins come first, in the sample or not."""
        pool, points = self._searched
        _, found = nearest(self._findings.points[rows], points, min(NEIGHBOURS + 1, len(pool)))
        twin = self._findings.twin
        twins = np.flatnonzero(np.isin(twin, twin[rows]) & ~self._data.held_out)
        twin_of, lists = twin[twins], []
        for row, near in zip(rows, pool[found], strict=True):
            both = pd.unique(np.append(twins[twin_of == twin[row]][: NEIGHBOURS + 1], near))
            lists.append(both[both != row][:NEIGHBOURS])
        return lists

    def _rival(self, rows: IntVector, probes: IntVector) -> tuple[int | None, str | None]:
        """What the scan proposes for most of the rows, or else likens them to, or the nearest."""
        findings = self._findings
        given = findings.given[rows[0]]
        moved = rows[findings.evidence.proposal[rows] != given]
        if 2 * len(moved) >= len(rows):
            rival = commonest(findings.evidence.proposal[moved])
            offered = findings.offered[moved[findings.evidence.proposal[moved] == rival]]
            return rival, findings.labels[commonest(offered)]
        others = self._reference[self._classes[self._reference] != given]
        if not len(others):
            return None, None
        likened = self._classes[others] == commonest(findings.evidence.lookalike[rows])
        others = others[likened] if likened.any() else others
        _, found = nearest(findings.points[probes], findings.points[others], min(3, len(others)))
        near = others[found.ravel()]
        rival = commonest(self._classes[near])
        near = near[self._classes[near] == rival]
        own = findings.given[near] == rival
        labels = np.where(own, self._data.labels.codes[near], findings.offered[near])
        return rival, findings.labels[commonest(labels)]

    def _looks(
        self, sets: list[IntVector], probes: list[IntVector], shown: list[IntVector]
    ) -> list[tuple[int | None, str | None, list[Reason], IntVector]]:
        rivals = [self._rival(rows, probe) for rows, probe in zip(sets, probes, strict=True)]
        given = [int(self._findings.given[rows[0]]) for rows in sets]
        asked = [
            (rows, own, own if rival is None else rival)
            for rows, own, (rival, _) in zip(sets, given, rivals, strict=True)
        ]
        reasons = self._profiles.reasons(asked)
        return [(*rival, why, e) for rival, why, e in zip(rivals, reasons, shown, strict=True)]

    def at_rows(self, rows: IntVector) -> list[Look]:
        new = np.array([row for row in rows.tolist() if row not in self._rows], dtype=int)
        if len(new):
            alone = list(new[:, None])
            neighbours = self._neighbours(new)
            for row, look in zip(new.tolist(), self._looks(alone, alone, neighbours), strict=True):
                self._rows[row] = Look(*look, odd=new[:0])
        return [self._rows[row] for row in rows.tolist()]

    def at_group(self, rows: IntVector) -> Look:
        key = hash(rows.tobytes())
        if key not in self._groups:
            sample = rows[:: 1 + len(rows) // MEMBERS]
            points = self._findings.points[sample]
            order = sample[np.argsort(((points - np.median(points, axis=0)) ** 2).sum(axis=1))]
            distinct = order[np.sort(np.unique(self._findings.twin[order], return_index=True)[1])]
            order = distinct if len(distinct) >= 2 * EXAMPLES else order
            probes = order[:: 1 + len(order) // (4 * EXAMPLES)]
            (look,) = self._looks([rows], [probes], [order[:EXAMPLES]])
            self._groups[key] = Look(*look, odd=order[EXAMPLES:][::-1][:EXAMPLES])
        return self._groups[key]


@lru_cache(maxsize=2)
def lens_for(data: LabelledTable, findings: Findings) -> Lens:
    return Lens(data, findings)
