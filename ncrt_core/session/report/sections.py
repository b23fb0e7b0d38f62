"""The report's account of each action, and of the findings that nobody has decided."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.findings.catalogue import TITLES
from ncrt_core.findings.finding import Finding
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import count_changes
from ncrt_core.review.decisions import Kind
from ncrt_core.review.explanations.describing import describe
from ncrt_core.review.group_parts import part_rows
from ncrt_core.review.history import ACCEPT_ALL, BULK, FINDING, GROUP, RULE, Action, action_words
from ncrt_core.review.rule_files import rules_text
from ncrt_core.review.rules import Rule
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.export.provenance import last_actions
from ncrt_core.session.report.evidence import ChangeEvidence, Evidence, finding_evidence
from ncrt_core.session.rulebook import rule_about, saved_rules
from ncrt_core.session.session import Session
from ncrt_core.session.views.finding_facts import finding_facts, of_rows
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.scans import load_result

MOST_CHARTED = 40  # sections; the largest have charts
MOST_NOTES = 200


@dataclass(frozen=True, eq=False)
class Section:
    """One bulk action, or all that one analyst decided row by row."""

    name: str  # such as "#3"
    title: str
    what: str
    decision: str
    who: str
    when: str
    notes: list[str]
    rows: int
    standing: IntVector  # those of its rows that no later action decided anew
    overruled: int
    changed: int  # in the export
    removed: int
    changes: pd.DataFrame
    rules: list[str]
    rules_file: str
    shared: list[str]  # what its rows have in common
    finding: Finding | None
    evidence: Evidence | None
    dismisses: bool  # it keeps a finding's labels


@dataclass(frozen=True, eq=False)
class OpenFinding:
    number: int
    finding: Finding  # counting only its open rows
    conditions: list[str]
    evidence: Evidence | None


def open_findings(session: Session) -> list[OpenFinding]:
    """Rows that were marked unsure are still open. Strong findings have their charts."""
    if not session.latest_scan:
        return []
    result, found = session.result, []
    for number, finding in enumerate(result.ranked_findings or ()):
        rows = part_rows(result, str(number))
        if len(rows := rows[np.isin(session.decided.kind[rows], (Kind.UNDECIDED, Kind.UNSURE))]):
            evidence = finding_evidence(result, rows, finding) if finding.is_strong else None
            conditions = finding_facts(number, finding).conditions
            found.append(OpenFinding(number, of_rows(session, finding, rows), conditions, evidence))
    return found


def action_sections(plan: ExportPlan) -> list[Section]:
    """In the order in which they were made."""
    actions = plan.session.history.applied
    alike: dict[object, list[int]] = {}
    for place, action in enumerate(actions):
        key = place if action.is_bulk else (action.act.how, action.act.who)
        alike.setdefault(key, []).append(place)
    by_size = sorted(alike, key=lambda key: -sum(actions[place].rows for place in alike[key]))
    writer, charted = _SectionWriter(plan), set(by_size[:MOST_CHARTED])
    return [writer.section(places, is_charted=key in charted) for key, places in alike.items()]


class _SectionWriter:
    def __init__(self, plan: ExportPlan) -> None:
        self._plan, self._session = plan, plan.session
        self._last, self._evidence = last_actions(plan.session), ChangeEvidence(plan)
        self._rules = saved_rules(plan.session)

    @cached_property
    def _scans(self) -> set[str]:
        return {scan.id for scan in self._session.scans}

    def section(self, places: list[int], *, is_charted: bool) -> Section:
        plan, decided = self._plan, self._session.decided
        actions = [self._session.history.applied[place] for place in places]
        first, decisions = actions[0], [d for action in actions for d in action.decisions]
        rows = np.unique(np.concatenate([decision.rows for decision in decisions]))
        standing = rows[np.isin(self._last[rows], places) & ~decided.undecided[rows]]
        changed = standing[plan.changed[standing]]
        result, finding = self._finding_behind(first, rows) if first.is_bulk else (None, None)
        evidence, rules = None, self._rules_of(first)
        if is_charted and result and finding:
            evidence = finding_evidence(result, rows, finding)
        elif is_charted and first.is_bulk and len(standing):
            evidence = self._evidence.of(standing, decided.label[standing])
        days = dict.fromkeys(
            action.act.at[:16].replace("T", " ") for action in (first, actions[-1])
        )
        return Section(
            name=f"#{first.number}" + f" and {len(actions) - 1:,} more" * (len(actions) > 1),
            title=TITLES[finding.kind] if finding else _title(first),
            what=finding.summary if finding else first.act.about,
            decision=action_words(first) if first.is_bulk else _tally(actions),
            who=first.act.who,
            when=" to ".join(days),
            notes=_notes(actions),
            rows=len(rows),
            standing=standing,
            overruled=(len(rows) - len(standing)) * all(d.kind != Kind.NOTE for d in decisions),
            changed=len(changed),
            removed=int(plan.removed[standing].sum()),
            changes=count_changes(decided.names, decided.original[changed], decided.label[changed]),
            rules=[first.act.about] if first.act.how == RULE else list(map(rule_about, rules)),
            rules_file=rules_text(rules).decode() if rules else "",
            shared=describe(self._session.data, rows) if first.is_bulk else [],
            finding=finding,
            evidence=evidence,
            dismisses=bool(finding and len(standing))
            and all(decision.kind == Kind.KEEP for decision in decisions),
        )

    def _finding_behind(
        self, action: Action, rows: IntVector
    ) -> tuple[ScanResult | None, Finding | None]:
        """In the scan that was on screen, which need not be the latest."""
        session, scan = self._session, action.act.scan
        if scan not in self._scans or action.act.how in (RULE, ACCEPT_ALL):
            return None, None
        result = load_result(session.workspace, scan, session.data)
        if len(result.group) != len(session.decided.label):
            return None, None
        group, *others = np.unique(result.group[rows]).tolist()
        finding = None if others else result.finding_of(group)
        is_about = finding and (action.act.how in (FINDING, GROUP) or 2 * len(rows) > finding.rows)
        return (result, finding) if is_about else (None, None)

    def _rules_of(self, action: Action) -> list[Rule]:
        """Those that it saved, or the one that it ran, if that has not been edited since."""
        act = action.act
        return [
            rule
            for rule in self._rules
            if rule.made_by == act.id or (act.how == RULE and rule_about(rule) == act.about)
        ]


def _title(action: Action) -> str:
    how, limits = action.act.how, action.act.thresholds
    if how == ACCEPT_ALL and limits:
        return f"The scan's proposals, at confidence {100 * limits.min_confidence:g}%"
    return "Row by row" if how == "row" else f"A {how}" if how in BULK else how.capitalize()


def _tally(actions: list[Action]) -> str:
    kinds: Counter[str] = Counter()
    for decision in (decision for action in actions for decision in action.decisions):
        kinds[decision.kind.word] += len(decision.rows)
    return listed([f"{kind}, {counted(rows, 'row')}" for kind, rows in kinds.most_common()], 6)


def _notes(actions: list[Action]) -> list[str]:
    notes = dict.fromkeys(
        decision.note
        if action.is_bulk or len(decision.rows) > 1
        else f"Row {decision.rows[0]}: {decision.note}"
        for action in actions
        for decision in action.decisions
        if decision.note
    )
    more = [f"The change log has {len(notes) - MOST_NOTES:,} more."] * (len(notes) > MOST_NOTES)
    return [*notes][:MOST_NOTES] + more
