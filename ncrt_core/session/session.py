"""A dataset as it stands now: its table, its latest scan and the decisions in force."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.pipeline.injection.recovery import Errors, find_errors
from ncrt_core.pipeline.result import Findings
from ncrt_core.review.bulk import Plan, naming, plan_bulk
from ncrt_core.review.decisions import Decided, Decision, Kind, apply_decisions
from ncrt_core.review.history import WITHDRAWAL, Act, Action, Analyst, History
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.options import Choices
from ncrt_core.session.in_force import decisions_in_force
from ncrt_core.session.opening import current_choices, read_dataset
from ncrt_core.session.scan_fit import fitting_scan, no_scan_error
from ncrt_core.wording import counted
from ncrt_core.workspace.action_log import record, withdraw
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.scans import StoredScan, load_findings
from ncrt_core.workspace.store import Workspace

Step = tuple[Act, Plan]

_status = lru_cache(maxsize=4)(Findings.status)
_review_order = lru_cache(maxsize=4)(Findings.review_order)


class Overtaken(InputError):
    """Rows of a plan were decided after it was made."""


def _replaced(steps: Sequence[Step]) -> set[int]:
    earlier = {number for _, plan in steps for number in plan.replaces}
    return earlier.difference(plan.repeats for _, plan in steps)


def _new(steps: Sequence[Step]) -> list[Step]:
    return [(act, plan) for act, plan in steps if plan.rows and not plan.repeats]


@dataclass(frozen=True, eq=False)
class Desk:
    """A snapshot, cheap to take. It does not see what is recorded after it was opened."""

    workspace: Workspace
    dataset: Dataset
    choices: Choices
    data: LabelledTable
    history: History
    decided: Decided
    latest_scan: StoredScan | None  # of those that were made under `choices`
    analyst: Analyst

    @property
    def scan(self) -> StoredScan:
        if self.latest_scan is None:
            raise no_scan_error(self.workspace, self.dataset, self.choices)
        return self.latest_scan

    @property
    def findings(self) -> Findings:
        return load_findings(self.workspace, self.scan.id)

    @property
    def status(self) -> IntVector:
        return _status(self.findings, self.scan.thresholds)

    @property
    def review_order(self) -> IntVector:
        return _review_order(self.findings, self.scan.thresholds)

    @cached_property
    def unspoiled(self) -> LabelledTable:
        return read_dataset(self.workspace, self.dataset.unspoiled, self.choices)

    @cached_property
    def errors(self) -> Errors | None:
        """Known only where noise was injected."""
        if self.dataset.noise is None:
            return None
        truth = self.unspoiled
        return find_errors(self.findings, truth.families.classes_of(truth.labels.codes))

    def act(self, how: str, about: str = "") -> Act:
        act, scan = Act(self.analyst.name, self.analyst.id, how, about), self.latest_scan
        return replace(act, scan=scan.id, thresholds=scan.thresholds) if scan else act

    def refreshed(self) -> "Desk":
        return open_desk(self.workspace, self.dataset, self.analyst)

    def caught_up(self) -> "Desk":
        """With what has been recorded since, but the same options and scan."""
        history, decided = decisions_in_force(self.workspace, self.dataset, self.choices)
        return replace(self, history=history, decided=decided)

    def record(self, act: Act, decisions: tuple[Decision, ...]) -> None:
        """Whatever has been decided meanwhile. A plan goes through `apply`."""
        with self.workspace.writing() as database:
            record(database, self.dataset, self.data.table.places, act, decisions)

    def apply(self, steps: Sequence[Step]) -> None:
        """Record plans that were made on this snapshot: all of them, or else none."""
        replaced, new = _replaced(steps), _new(steps)
        if not replaced and not new:
            return
        planned = np.zeros(len(self.decided.label), dtype=bool)
        earlier = [d for a in self.history.actions if a.number in replaced for d in a.decisions]
        for decision in [*earlier, *(d for _, plan in new for d in plan.decisions)]:
            planned[decision.rows] |= decision.kind != Kind.NOTE
        with self.workspace.writing() as database:
            touched = np.zeros_like(planned)
            for decision in self.caught_up().history.touched_since(self.history.last_number):
                touched[decision.rows] = True
            if clashes := int((planned & touched).sum()):
                rows = counted(clashes, "row")
                raise Overtaken(f"The decision on {rows} has just changed: nothing was recorded.")
            for number in sorted(replaced):
                act = self.act(WITHDRAWAL, "replaced by a new run")
                withdraw(database, self.dataset, act, number)
            for act, plan in new:
                record(database, self.dataset, self.data.table.places, act, plan.decisions)

    def plan(self, wanted: list[Decision], *, override: bool = False) -> Plan:
        return plan_bulk(wanted, self.decided, self.data.held_out, override=override)

    def proposals(self, rows: BoolVector) -> list[Decision]:
        return naming(
            np.flatnonzero(rows), Kind.ACCEPT, self.findings.labels, self.findings.offered
        )

    def without(self, numbers: Collection[int]) -> "Desk":
        """As it would be if those actions were undone."""
        if not numbers:
            return self
        history = self.history.without(numbers)
        decided = apply_decisions(self.data.labels, history.in_force())
        return replace(self, history=history, decided=decided)

    def supposing(self, steps: Sequence[Step]) -> "Desk":
        """As it would be after `apply`, with nothing recorded: the new actions' numbers are 0."""
        desk = self.without(_replaced(steps))
        new = [Action(0, act, plan.decisions, None) for act, plan in _new(steps)]
        return replace(
            desk,
            history=replace(desk.history, actions=(*desk.history.actions, *new)),
            decided=desk.decided.after(d for action in new for d in action.decisions),
        )


def open_desk(
    workspace: Workspace,
    dataset: Dataset,
    analyst: Analyst | None = None,
    choices: Choices | None = None,
) -> Desk:
    choices = choices or current_choices(workspace, dataset)
    data = read_dataset(workspace, dataset, choices)
    history, decided = decisions_in_force(workspace, dataset, choices)
    latest = fitting_scan(workspace, dataset, choices)
    return Desk(workspace, dataset, choices, data, history, decided, latest, analyst or Analyst())
