"""A dataset as it stands now: its table, its latest scan and the decisions in force."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.pipeline.metrics import Errors, find_errors
from ncrt_core.review.bulk import Plan, naming, plan_bulk
from ncrt_core.review.decisions import Decided, Decision, Kind, apply_decisions
from ncrt_core.review.findings import Findings
from ncrt_core.tables import Choices, LabelledTable
from ncrt_core.workspace.analysts import Analyst
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.history import Act, History, read_history, record
from ncrt_core.workspace.opening import current_choices, read_dataset
from ncrt_core.workspace.scans import StoredScan, list_scans, load_findings
from ncrt_core.workspace.store import Workspace

_status = lru_cache(maxsize=4)(Findings.status)
_review_order = lru_cache(maxsize=4)(Findings.review_order)


@lru_cache(maxsize=4)
def _decided(data: LabelledTable, history: History) -> Decided:
    return apply_decisions(data.labels, history.in_force())


@dataclass(frozen=True, eq=False)
class Desk:
    """A snapshot, cheap to take. It does not see what is recorded after it was opened."""

    workspace: Workspace
    dataset: Dataset
    choices: Choices
    data: LabelledTable
    history: History
    decided: Decided
    latest_scan: StoredScan | None
    analyst: Analyst

    @property
    def scan(self) -> StoredScan:
        if self.latest_scan is None:
            raise InputError(f"{self.dataset.title} has not been scanned. Run `ncrt scan` first.")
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
        truth = read_dataset(self.workspace, self.dataset.unspoiled, self.scan.settings.choices)
        return find_errors(self.findings, truth.families.classes_of(truth.labels.codes))

    def act(self, how: str, about: str = "") -> Act:
        act, scan = Act(self.analyst.name, self.analyst.id, how, about), self.latest_scan
        return replace(act, scan=scan.id, thresholds=scan.thresholds) if scan else act

    def refreshed(self) -> "Desk":
        return open_desk(self.workspace, self.dataset, self.analyst)

    def record(self, act: Act, decisions: tuple[Decision, ...]) -> None:
        record(self.workspace, self.dataset, self.data.table.source_rows, act, decisions)

    def plan(self, wanted: list[Decision], *, override: bool = False) -> Plan:
        return plan_bulk(wanted, self.decided, self.data.held_out, override=override)

    def proposals(self, rows: BoolVector) -> list[Decision]:
        return naming(
            np.flatnonzero(rows), Kind.ACCEPT, self.findings.labels, self.findings.offered
        )

    def supposing(self, plan: Plan) -> "Desk":
        """As it would be after the plan, with nothing recorded."""
        return replace(self, decided=self.decided.after(plan.decisions))


def open_desk(workspace: Workspace, dataset: Dataset, analyst: Analyst | None = None) -> Desk:
    choices = current_choices(workspace, dataset)
    data = read_dataset(workspace, dataset, choices)
    history = read_history(workspace, dataset, data.table.source_rows)
    latest = next(iter(list_scans(workspace, dataset)), None)
    decided = _decided(data, history)
    return Desk(workspace, dataset, choices, data, history, decided, latest, analyst or Analyst())
