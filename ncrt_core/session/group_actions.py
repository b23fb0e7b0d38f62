"""Deciding a finding or any other group whole, and the rules that repeat a finding's fix."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.findings.catalogue import CHECKS
from ncrt_core.findings.finding import ATTEMPTED, Finding
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.decisions import SETS_LABEL, Decision, Kind
from ncrt_core.review.group_parts import part_finding, part_rows
from ncrt_core.review.history import Act
from ncrt_core.review.rules import Rule, from_template
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.session.bulk_actions import BulkAction
from ncrt_core.session.rulebook import change_rules, unused_rule_name
from ncrt_core.session.session import Session


@dataclass(frozen=True)
class GroupChoice:
    key: str  # the group's name
    kind: Kind
    label: str | None = None  # may be ATTEMPTED
    note: str = ""
    without: Collection[int] = ()  # rows left out
    without_labels: Collection[str] = ()


def group_action(result: ScanResult, choice: GroupChoice, how: str, about: str) -> BulkAction:
    """On the group's undecided rows. `result` is of the scan that made the group."""

    def decisions(session: Session) -> list[Decision]:
        decision = Decision(_open_rows(session, result, choice), choice.kind, note=choice.note)
        if choice.label == ATTEMPTED:
            return from_template(session.data, session.decided, replace(decision, label=ATTEMPTED))
        if choice.label is not None or choice.kind in SETS_LABEL:
            return [replace(decision, label=check_label(session.data, choice.label or ""))]
        return [decision]

    def save_rules(session: Session, act: Act) -> None:
        finding = part_finding(result, choice.key)
        # A rule would take back the rows that were split off or unticked.
        is_whole = choice.key.isdecimal() and not choice.without
        if finding and is_whole and choice.kind in (*SETS_LABEL, Kind.DROP):
            for rule in finding_rules(finding, choice):
                name = unused_rule_name(session, rule.name)
                change_rules(session, add=[replace(rule, name=name, made_by=act.id)])

    return BulkAction(how, about, decisions, once_recorded=save_rules)


def _open_rows(session: Session, result: ScanResult, choice: GroupChoice) -> IntVector:
    rows, decided = part_rows(result, choice.key), session.decided
    left_out = [code for code in map(decided.code, choice.without_labels) if code is not None]
    rows = rows[~np.isin(rows, list(choice.without))]
    return rows[decided.undecided[rows] & ~np.isin(decided.label[rows], left_out)]


def finding_rules(finding: Finding, choice: GroupChoice) -> list[Rule]:
    """None for a finding whose rows were picked by the scan's scores."""
    is_drop = choice.kind == Kind.DROP
    spared = {*choice.without_labels, None if is_drop else choice.label}
    return [
        Rule(
            name=CHECKS[finding.kind].title,
            labels=labels,
            new=None if is_drop else choice.label or "",
            drop=is_drop,
            where=scope.where,
            reason=f"They {finding.claim}.",
        )
        for scope in finding.scopes
        # Only labels that the analyst saw on the card.
        if (labels := tuple(n for n in scope.labels if n in finding.counts and n not in spared))
    ]
