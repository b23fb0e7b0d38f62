"""The shared selection: steps, each of which narrows it. It covers all rows, drawn or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector, spell
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.overlap import in_overlap, training_overlaps
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.review.group_parts import part_rows
from ncrt_core.review.health import find_tangles
from ncrt_core.schema.filters import Filter, passing
from ncrt_core.session.session import Desk
from ncrt_core.wording import listed
from ncrt_core.workspace.maps import MapKind, load_map


class Step(Protocol):
    @property
    def words(self) -> str: ...

    def mask(self, desk: Desk) -> BoolVector: ...


@dataclass(frozen=True)
class ByColumn:
    condition: Filter

    @property
    def words(self) -> str:
        return self.condition.words

    def mask(self, desk: Desk) -> BoolVector:
        return passing(desk.data, self.condition)


@dataclass(frozen=True)
class ByLabel:
    """By the label that a row has now, after any decision."""

    labels: tuple[str, ...]

    @property
    def words(self) -> str:
        return f"labelled {listed(self.labels).replace(' and ', ' or ')}"

    def mask(self, desk: Desk) -> BoolVector:
        codes = [UNLABELLED if n == NO_LABEL else desk.decided.code(n) for n in self.labels]
        return np.isin(desk.decided.label, [code for code in codes if code is not None])


@dataclass(frozen=True)
class ByStatus:
    status: Status

    @property
    def words(self) -> str:
        return f"status is {self.status.name.lower()}"

    def mask(self, desk: Desk) -> BoolVector:
        return desk.status == self.status


@dataclass(frozen=True)
class ByUnlike:
    @property
    def words(self) -> str:
        return "unlike the reviewed table"

    def mask(self, desk: Desk) -> BoolVector:
        return _only(desk, []) if desk.findings.unlike is None else desk.findings.unlike


@dataclass(frozen=True)
class ByOverlap:
    @property
    def words(self) -> str:
        return "where the columns cannot tell classes apart"

    def mask(self, desk: Desk) -> BoolVector:
        overlaps = training_overlaps(desk.findings, desk.data)
        return in_overlap(desk.findings, overlaps) & ~desk.data.held_out


@dataclass(frozen=True)
class ByHeldOut:
    @property
    def words(self) -> str:
        return "held out"

    def mask(self, desk: Desk) -> BoolVector:
        return desk.data.held_out


@dataclass(frozen=True)
class ByDecision:
    kind: Kind

    @property
    def words(self) -> str:
        return f"decision is {self.kind.word}"

    def mask(self, desk: Desk) -> BoolVector:
        return desk.decided.kind == self.kind


@dataclass(frozen=True)
class ByMeasure:
    measure: str  # a field of Evidence
    low: float
    high: float

    @property
    def words(self) -> str:
        return f"{self.measure} from {self.low:g} to {self.high:g}"

    def mask(self, desk: Desk) -> BoolVector:
        values = getattr(desk.findings.evidence, self.measure)
        return (values >= self.low) & (values <= self.high)


@dataclass(frozen=True)
class ByPair:
    """A cell of the "labelled X, looks like Y" table."""

    given: str
    proposed: str

    @property
    def words(self) -> str:
        return f"labelled {self.given}, looks like {self.proposed}"

    def mask(self, desk: Desk) -> BoolVector:
        findings = desk.findings
        names = spell(findings.classes, np.arange(len(findings.classes) + 1), NO_LABEL)
        looks_like = (names == self.proposed)[findings.evidence.lookalike]
        doubted = training_status(desk) != Status.CLEAN
        return looks_like & (names == self.given)[findings.given] & doubted


@dataclass(frozen=True)
class ByRegion:
    kind: MapKind  # the map it was drawn on, which UMAP may since have replaced
    outline: tuple[tuple[float, float], ...]

    @property
    def words(self) -> str:
        return f"a region of the {self.kind} map"

    def mask(self, desk: Desk) -> BoolVector:
        import shapely

        places = load_map(desk.workspace, desk.scan.id, self.kind).places
        return shapely.contains_xy(shapely.Polygon(self.outline), places[:, 0], places[:, 1])


@dataclass(frozen=True)
class ByGroup:
    name: str

    @property
    def words(self) -> str:
        return f"group {self.name}"

    def mask(self, desk: Desk) -> BoolVector:
        return _only(desk, part_rows(desk.findings, self.name))


@dataclass(frozen=True)
class ByTangle:
    labels: tuple[str, ...]

    @property
    def words(self) -> str:
        return f"identical rows labelled {listed(self.labels)}"

    def mask(self, desk: Desk) -> BoolVector:
        tangles = find_tangles(desk.findings, desk.status)
        return _only(desk, next((t.rows for t in tangles if t.labels == self.labels), []))


def training_status(desk: Desk) -> IntVector:
    """With held-out rows as clean, so that they are not counted as work to do."""
    return np.where(desk.data.held_out, Status.CLEAN, desk.status)


def proposes_change(desk: Desk) -> BoolVector:
    """Rows whose proposal is not the label that they have now."""
    codes = [desk.decided.code(label) for label in desk.findings.labels]
    return np.array(codes, dtype=float)[desk.findings.offered] != desk.decided.label


def _only(desk: Desk, rows: Sequence[int] | np.ndarray) -> BoolVector:
    mask = np.zeros(len(desk.decided.label), dtype=bool)
    mask[rows] = True
    return mask


def narrowed(steps: Sequence[Step], step: Step) -> tuple[Step, ...]:
    """A row has one place on the map, one status and so on, so a new choice replaces the old."""

    def is_replaced(old: Step) -> bool:
        if isinstance(old, ByMeasure) and isinstance(step, ByMeasure):
            return old.measure == step.measure
        return old == step or (type(old) is type(step) and not isinstance(step, ByColumn))

    return (*(old for old in steps if not is_replaced(old)), step)


def selected(desk: Desk, steps: Sequence[Step]) -> BoolVector:
    """With no steps, every row."""
    mask = np.ones(len(desk.decided.label), dtype=bool)
    for step in steps:
        mask &= step.mask(desk)
    return mask
