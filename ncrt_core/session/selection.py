"""The shared selection: steps, each of which narrows it. It covers all rows, drawn or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector, spell
from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.review.group_parts import part_rows
from ncrt_core.review.health import find_conflicting_duplicates
from ncrt_core.schema.filters import Filter, passing
from ncrt_core.session.session import Session
from ncrt_core.wording import listed
from ncrt_core.workspace.maps import MapKind, load_map


class Step(Protocol):
    @property
    def words(self) -> str: ...

    def mask(self, session: Session) -> BoolVector: ...


@dataclass(frozen=True)
class ByColumn:
    condition: Filter

    @property
    def words(self) -> str:
        return self.condition.words

    def mask(self, session: Session) -> BoolVector:
        return passing(session.data, self.condition)


@dataclass(frozen=True)
class ByLabel:
    """By the label that a row has now, after any decision."""

    labels: tuple[str, ...]

    @property
    def words(self) -> str:
        return f"labelled {listed(self.labels).replace(' and ', ' or ')}"

    def mask(self, session: Session) -> BoolVector:
        codes = [UNLABELLED if n == NO_LABEL else session.decided.code(n) for n in self.labels]
        return np.isin(session.decided.label, [code for code in codes if code is not None])


@dataclass(frozen=True)
class ByStatus:
    status: Status

    @property
    def words(self) -> str:
        return f"status is {self.status.name.lower()}"

    def mask(self, session: Session) -> BoolVector:
        return session.status == self.status


@dataclass(frozen=True)
class ByUnlike:
    @property
    def words(self) -> str:
        return "unlike the reviewed table"

    def mask(self, session: Session) -> BoolVector:
        return _only(session, []) if session.result.unlike is None else session.result.unlike


@dataclass(frozen=True)
class ByOverlap:
    @property
    def words(self) -> str:
        return "where the columns cannot tell classes apart"

    def mask(self, session: Session) -> BoolVector:
        return session.result.in_overlap


@dataclass(frozen=True)
class ByHeldOut:
    @property
    def words(self) -> str:
        return "held out"

    def mask(self, session: Session) -> BoolVector:
        return session.data.held_out


@dataclass(frozen=True)
class ByDecision:
    kind: Kind

    @property
    def words(self) -> str:
        return f"decision is {self.kind.word}"

    def mask(self, session: Session) -> BoolVector:
        return session.decided.kind == self.kind


@dataclass(frozen=True)
class ByMeasure:
    measure: str  # an array of ScanResult
    low: float
    high: float

    @property
    def words(self) -> str:
        return f"{self.measure} from {self.low:g} to {self.high:g}"

    def mask(self, session: Session) -> BoolVector:
        values = getattr(session.result, self.measure)
        return (values >= self.low) & (values <= self.high)


@dataclass(frozen=True)
class ByPair:
    """A cell of the "labelled X, looks like Y" table."""

    given: str
    proposed: str

    @property
    def words(self) -> str:
        return f"labelled {self.given}, looks like {self.proposed}"

    def mask(self, session: Session) -> BoolVector:
        result = session.result
        names = spell(result.classes, np.arange(len(result.classes) + 1), NO_LABEL)
        looks_like = (names == self.proposed)[result.lookalike]
        doubted = training_status(session) != Status.CLEAN
        return looks_like & (names == self.given)[result.given] & doubted


@dataclass(frozen=True)
class ByRegion:
    kind: MapKind  # the map it was drawn on, which UMAP may since have replaced
    outline: tuple[tuple[float, float], ...]

    @property
    def words(self) -> str:
        return f"a region of the {self.kind} map"

    def mask(self, session: Session) -> BoolVector:
        import shapely

        places = load_map(session.workspace, session.scan.id, self.kind).places
        return shapely.contains_xy(shapely.Polygon(self.outline), places[:, 0], places[:, 1])


@dataclass(frozen=True)
class ByGroup:
    name: str

    @property
    def words(self) -> str:
        return f"group {self.name}"

    def mask(self, session: Session) -> BoolVector:
        return _only(session, part_rows(session.result, self.name))


@dataclass(frozen=True)
class ByConflictingDuplicates:
    labels: tuple[str, ...]

    @property
    def words(self) -> str:
        return f"identical rows labelled {listed(self.labels)}"

    def mask(self, session: Session) -> BoolVector:
        conflicts = find_conflicting_duplicates(session.result, session.status)
        return _only(session, next((t.rows for t in conflicts if t.labels == self.labels), []))


def training_status(session: Session) -> IntVector:
    """With held-out rows as clean, so that they are not counted as work to do."""
    return np.where(session.data.held_out, Status.CLEAN, session.status)


def _only(session: Session, rows: Sequence[int] | np.ndarray) -> BoolVector:
    mask = np.zeros(len(session.decided.label), dtype=bool)
    mask[rows] = True
    return mask


def narrowed(steps: Sequence[Step], step: Step) -> tuple[Step, ...]:
    """A row has one place on the map, one status and so on, so a new choice replaces the old."""

    def is_replaced(old: Step) -> bool:
        if isinstance(old, ByMeasure) and isinstance(step, ByMeasure):
            return old.measure == step.measure
        return old == step or (type(old) is type(step) and not isinstance(step, ByColumn))

    return (*(old for old in steps if not is_replaced(old)), step)


def selected(session: Session, steps: Sequence[Step]) -> BoolVector:
    """With no steps, every row."""
    mask = np.ones(len(session.decided.label), dtype=bool)
    for step in steps:
        mask &= step.mask(session)
    return mask
