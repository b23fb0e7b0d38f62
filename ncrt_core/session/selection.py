"""The shared selection: steps, each of which narrows it. It covers all rows, drawn or not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.methods.triage import Status
from ncrt_core.review.agreement import SIDES, agreement
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.review.group_parts import part_rows
from ncrt_core.review.health import doubted_by_scores
from ncrt_core.schema.filters import Filter, passing
from ncrt_core.session.session import Session
from ncrt_core.wording import listed
from ncrt_core.workspace.maps import MapKind, load_map


@dataclass(frozen=True)
class Step:
    kind: str
    words: str
    value: Any  # what it was made from
    mask: Callable[[Session], BoolVector] = field(compare=False, repr=False)


BY_HELD_OUT = Step("held out", "held out", None, lambda session: session.data.held_out)
BY_OVERLAP = Step(
    "overlap", "where the columns cannot tell classes apart", None, lambda s: s.result.in_overlap
)

BY_UNLIKE = Step(
    "unlike",
    "unlike the reviewed table",
    None,
    lambda s: _only(s, []) if s.result.unlike is None else s.result.unlike,
)


def by_column(condition: Filter) -> Step:
    return Step("column", condition.words, condition, lambda s: passing(s.data, condition))


def by_label(labels: tuple[str, ...]) -> Step:
    """By the label that a row has now, after any decision."""

    def mask(session: Session) -> BoolVector:
        codes = [UNLABELLED if n == NO_LABEL else session.decided.code(n) for n in labels]
        return np.isin(session.decided.label, [code for code in codes if code is not None])

    return Step("label", f"labelled {listed(labels).replace(' and ', ' or ')}", labels, mask)


def by_status(status: Status) -> Step:
    return Step("status", f"status is {status.name.lower()}", status, lambda s: s.status == status)


def by_decision(kind: Kind) -> Step:
    return Step("decision", f"decision is {kind.word}", kind, lambda s: s.decided.kind == kind)


def by_measure(measure: str, low: float, high: float) -> Step:
    """`measure` names an array of `ScanResult`."""

    def mask(session: Session) -> BoolVector:
        values = getattr(session.result, measure)
        return (values >= low) & (values <= high)

    return Step(measure, f"{measure} from {low:g} to {high:g}", (low, high), mask)


def by_pair(given: str, lookalike: str) -> Step:
    """A cell of the "labelled X, looks like Y" table."""

    def mask(session: Session) -> BoolVector:
        result = session.result
        doubted = doubted_by_scores(result, training_status(session))
        names = np.array([*result.classes, NO_LABEL], dtype=object)
        return (names == lookalike)[result.lookalike] & (names == given)[result.given] & doubted

    return Step("pair", f"labelled {given}, looks like {lookalike}", (given, lookalike), mask)


def by_agreement(side: str) -> Step:
    """A line of the table on the label, the scan and the second opinion."""

    def mask(session: Session) -> BoolVector:
        found = agreement(session.result, session.scan.thresholds)
        return found.of_row == SIDES.index(side) if found else _only(session, [])

    return Step("agreement", side[0].lower() + side[1:], side, mask)


def by_region(kind: MapKind, outline: Sequence[Sequence[float]]) -> Step:
    """`kind` is the map that it was drawn on, which UMAP may since have replaced."""

    def mask(session: Session) -> BoolVector:
        import shapely

        places = load_map(session.workspace, session.scan.id, kind).places
        return shapely.contains_xy(shapely.Polygon(outline), places[:, 0], places[:, 1])

    return Step("region", f"a region of the {kind} map", tuple(map(tuple, outline)), mask)


def by_group(name: str, noun: str = "group") -> Step:
    return Step("group", f"{noun} {name}", name, lambda s: _only(s, part_rows(s.result, name)))


def by_rows(words: str, rows: IntVector) -> Step:
    """Rows that were found elsewhere, and that `words` tell from any others."""
    return Step("rows", words, words, lambda session: _only(session, rows))


def training_status(session: Session) -> IntVector:
    """With held-out rows as clean, so that they are not counted as work to do."""
    return np.where(session.data.held_out, Status.CLEAN, session.status)


def _only(session: Session, rows: Sequence[int] | np.ndarray) -> BoolVector:
    mask = np.zeros(len(session.decided.label), dtype=bool)
    mask[rows] = True
    return mask


def narrowed(steps: Sequence[Step], step: Step) -> tuple[Step, ...]:
    """A row has one place on the map, one status and so on, so a new choice replaces the old."""
    kept = (old for old in steps if old != step and (old.kind != step.kind or old.kind == "column"))
    return (*kept, step)


def selected(session: Session, steps: Sequence[Step]) -> BoolVector:
    """With no steps, every row."""
    mask = np.ones(len(session.decided.label), dtype=bool)
    for step in steps:
        mask &= step.mask(session)
    return mask
