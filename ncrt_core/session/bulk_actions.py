"""Deciding many rows at once: planned on a snapshot, shown, and recorded only if it still holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import Plan, changes_between, leaving, naming, plan_bulk
from ncrt_core.review.decisions import Decided, Decision, Kind
from ncrt_core.review.history import ACCEPT_ALL, WITHDRAWAL, Act, Action
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.wording import counted
from ncrt_core.workspace.action_log import record, withdraw

if TYPE_CHECKING:
    from ncrt_core.session.session import Session


IN_PYTHON = "the noisy rows, from Python"


class ConcurrentChange(InputError):
    """Rows of a plan were decided after it was made."""


@dataclass(frozen=True, eq=False)
class BulkAction:
    how: str
    about: str
    decisions: Callable[[Session], list[Decision]]
    earlier_runs: Callable[[Session], list[Action]] = lambda _: []  # which it replaces
    once_recorded: Callable[[Session, Act, Plan], None] = lambda *_: None


def proposals(session: Session, rows: BoolVector) -> list[Decision]:
    result = session.result
    rows = rows & (result.offered != UNLABELLED)
    return naming(np.flatnonzero(rows), Kind.ACCEPT, result.labels, result.offered)


def accept_noisy(among: BoolVector | None = None, about: str = "the noisy rows") -> BulkAction:
    def decisions(session: Session) -> list[Decision]:
        noisy = session.status == Status.NOISY
        return proposals(session, noisy if among is None else noisy & among)

    return BulkAction(ACCEPT_ALL, about, decisions, partial(_earlier_accepts, unlabelled=False))


def accept_noisy_in_python() -> BulkAction:
    """A notebook goes in rounds, as a person does, so each adds to those before."""
    return BulkAction(ACCEPT_ALL, IN_PYTHON, accept_noisy().decisions)


def accept_unlabelled() -> BulkAction:
    earlier = partial(_earlier_accepts, unlabelled=True)
    return BulkAction(
        ACCEPT_ALL, "the unlabelled rows", lambda s: proposals(s, fillable(s)), earlier
    )


def fillable(session: Session) -> BoolVector:
    """The unlabelled rows whose proposals can be taken unseen."""
    result = session.result
    sure = result.confidence >= session.scan.thresholds.min_confidence
    rows = (session.status == Status.UNLABELLED) & sure
    return rows if result.unlike is None else rows & ~result.unlike


def _earlier_accepts(session: Session, *, unlabelled: bool) -> list[Action]:
    """A command's run replaces its last one. What a person accepted elsewhere stays."""
    original = session.decided.original
    return [
        action
        for action in session.history.not_undone()
        if action.act.how == ACCEPT_ALL
        and action.act.about != IN_PYTHON
        and not (action.act.analyst or session.analyst.id)
        and all((original[d.rows] == UNLABELLED).all() for d in action.decisions) == unlabelled
    ]


def decide_rows(rows: BoolVector, kind: Kind, label: str, about: str) -> BulkAction:
    """One decision for a whole selection. `label` is for relabelling."""

    def decisions(session: Session) -> list[Decision]:
        decided = session.decided
        if kind == Kind.ACCEPT:
            codes = np.array([*map(decided.code, session.result.labels), UNLABELLED], dtype=float)
            return proposals(session, rows & (codes[session.result.offered] != decided.label))
        if kind == Kind.RELABEL:
            return [Decision(np.flatnonzero(rows), kind, check_label(session.data, label))]
        return leaving(np.flatnonzero(rows), kind, decided)

    return BulkAction("selection", about, decisions)


class PlannedStep(NamedTuple):
    act: Act
    plan: Plan
    before: Decided  # what it was planned on

    @property
    def is_new(self) -> bool:
        return bool(self.plan.rows and not self.plan.repeats)


@dataclass(frozen=True, eq=False)
class Batch:
    session: Session  # that it was planned on
    steps: list[PlannedStep]
    actions: Sequence[BulkAction] = ()  # to plan it again from

    @property
    def _replaced(self) -> set[int]:
        earlier = {number for step in self.steps for number in step.plan.replaces}
        return earlier.difference(step.plan.repeats for step in self.steps)

    @property
    def _new(self) -> list[PlannedStep]:
        return [step for step in self.steps if step.is_new]

    @cached_property
    def supposed(self) -> Session:
        """The session as it would be after `record`. The new actions have no numbers yet, so 0."""
        session = self.session.without(self._replaced)
        new = [Action(0, step.act, step.plan.decisions, None) for step in self._new]
        return replace(
            session,
            history=replace(session.history, actions=(*session.history.actions, *new)),
            decided=session.decided.after(d for action in new for d in action.decisions),
        )

    @property
    def changes(self) -> pd.DataFrame:
        """From the labels as they stand, so they include what a replaced run takes back."""
        return changes_between(self.session.decided, self.supposed.decided)

    def record(self, note: str = "") -> None:
        """All of it or, if one of its rows was decided since it was planned, none."""
        session, replaced, new = self.session, self._replaced, self._new
        if not replaced and not new:
            return
        planned = np.zeros(len(session.decided.label), dtype=bool)
        earlier = [d for a in session.history.actions if a.number in replaced for d in a.decisions]
        for decision in [*earlier, *(d for step in new for d in step.plan.decisions)]:
            planned[decision.rows] |= decision.kind != Kind.NOTE
        with session.workspace.writing() as database:
            touched = np.zeros_like(planned)
            for decision in session.caught_up().history.touched_since(session.history.last_number):
                touched[decision.rows] = True
            if clashes := int((planned & touched).sum()):
                rows = counted(clashes, "row")
                raise ConcurrentChange(
                    f"The decision on {rows} has just changed: nothing was recorded."
                )
            for number in sorted(replaced):
                act = session.act(WITHDRAWAL, "replaced by a new run")
                withdraw(database, session.dataset, act, number)
            for act, plan, _ in new:
                decisions = [replace(d, note=note or d.note) for d in plan.decisions]
                record(database, session.dataset, session.data.table.places, act, decisions)
        for action, step in zip(self.actions, self.steps, strict=False):
            if step.is_new:
                action.once_recorded(session, step.act, step.plan)

    def record_or_replan(self, note: str = "") -> Batch:
        """The batch as recorded: planned again, around whatever was decided meanwhile."""
        batch = self
        while True:
            try:
                batch.record(note)
                return batch
            except ConcurrentChange:
                batch = batch.session.caught_up().plan(*self.actions)


def plan_batch(session: Session, actions: Sequence[BulkAction], *, override: bool) -> Batch:
    """In order, as if none of them had run before."""
    earlier_runs = [action.earlier_runs(session) for action in actions]
    partly_held_out, steps = session.history.skipped(), []
    now = session.without({run.number for runs in earlier_runs for run in runs})
    for action, runs in zip(actions, earlier_runs, strict=True):
        plan = plan_bulk(action.decisions(now), now.decided, now.data.held_out, override=override)
        after = now.decided.after(plan.decisions)
        same = (
            run.number
            for run in runs
            if run.act.about == action.about
            and run.number not in partly_held_out
            and now.decided.after(run.decisions).same_as(after)
        )
        # Overriding takes a new action, since the later decision is the one that counts.
        repeats = None if override else next(same, None)
        plan = replace(plan, replaces=tuple(run.number for run in runs), repeats=repeats)
        steps.append(PlannedStep(session.act(action.how, action.about), plan, now.decided))
        now = replace(now, decided=after)
    return Batch(session, steps, actions)
