"""Deciding a finding or any other group whole, and the rules that repeat a finding's fix."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.findings.catalogue import TITLES
from ncrt_core.findings.finding import Finding
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import Plan
from ncrt_core.review.decisions import SETS_LABEL, Decision, Kind
from ncrt_core.review.group_parts import group_number, part_finding, part_rows
from ncrt_core.review.history import Act
from ncrt_core.review.rules import Rule, with_written_labels
from ncrt_core.session.bulk_actions import BulkAction
from ncrt_core.session.rulebook import change_rules, unused_rule_name
from ncrt_core.session.session import Session


@dataclass(frozen=True)
class GroupChoice:
    key: str  # the group's name
    kind: Kind
    label: str | None = None  # may hold OWN_LABEL, as in a rule
    note: str = ""
    without: Collection[int] = ()  # rows left out
    without_labels: Collection[str] = ()


def group_action(result: ScanResult, choice: GroupChoice, how: str, about: str) -> BulkAction:
    """On the group's undecided rows. `result` is of the scan that made the group."""

    def decisions(session: Session) -> list[Decision]:
        rows = _open_rows(session, result, choice)
        decision = Decision(rows, choice.kind, choice.label, choice.note)
        if choice.label is None and choice.kind not in SETS_LABEL:
            return [decision]
        return with_written_labels(session.data, session.decided, decision)

    def save_rules(session: Session, act: Act, plan: Plan) -> None:
        finding = part_finding(result, choice.key)
        if finding and choice.kind in (*SETS_LABEL, Kind.DROP):
            labels = _wholly_decided(session.caught_up(), result, choice.key, plan)
            for rule in finding_rules(finding, labels, choice.kind, choice.label or ""):
                name = unused_rule_name(session, rule.name)
                change_rules(session, add=[replace(rule, name=name, made_by=act.id)])

    return BulkAction(how, about, decisions, once_recorded=save_rules)


def _open_rows(session: Session, result: ScanResult, choice: GroupChoice) -> IntVector:
    rows, decided = part_rows(result, choice.key), session.decided
    left_out = [code for code in map(decided.code, choice.without_labels) if code is not None]
    rows = rows[~np.isin(rows, list(choice.without))]
    return rows[decided.undecided[rows] & ~np.isin(decided.label[rows], left_out)]


def _wholly_decided(session: Session, result: ScanResult, key: str, plan: Plan) -> list[str]:
    """The labels that the plan changed in all of the finding's rows, which is what a rule does."""
    decided, rows = session.decided, part_rows(result, str(group_number(key)))
    is_dropped = decided.kind[rows] == Kind.DROP
    fates = pd.Series(np.where(is_dropped, UNLABELLED, decided.label[rows]))
    by_label = fates.groupby(decided.original[rows]).agg(["nunique", "first"])
    is_whole = (by_label["nunique"] == 1) & (by_label["first"] != by_label.index)
    planned = decided.original[np.concatenate([decision.rows for decision in plan.decisions])]
    return [decided.names[code] for code in np.intersect1d(by_label.index[is_whole], planned)]


def finding_rules(finding: Finding, labels: Collection[str], kind: Kind, new: str) -> list[Rule]:
    """For those of its labels. None for a finding whose rows were picked by the scan's scores."""
    return [
        Rule(
            name=TITLES[finding.kind],
            labels=own,
            new=None if kind == Kind.DROP else new,
            drop=kind == Kind.DROP,
            where=scope.where,
            reason=f"They {finding.claim}.",
        )
        for scope in finding.scopes
        if (own := tuple(label for label in scope.labels if label in labels))
    ]
