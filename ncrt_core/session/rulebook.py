"""A dataset's saved rules, kept as a file that `ncrt export --rules` can read."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

import numpy as np

from ncrt_core.arrays import UNLABELLED
from ncrt_core.io.atomic import write_whole
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.review.explanations.explainer import commonest, explainer_for
from ncrt_core.review.history import RULE, Action
from ncrt_core.review.rule_files import parse_rules, rules_text
from ncrt_core.review.rules import Rule, rule_decisions
from ncrt_core.review.suggested_filters import fitting_filters, suggest_filters
from ncrt_core.schema.filters import Filter
from ncrt_core.session.bulk_actions import BulkAction
from ncrt_core.session.selection import Step, selected
from ncrt_core.session.session import Session


def _path(session: Session) -> Path:
    return session.workspace.folder / "rules" / f"{session.dataset.id}.toml"


def _stored_rules(session: Session) -> tuple[Rule, ...]:
    path = _path(session)
    return parse_rules(path.read_bytes(), path.name) if path.exists() else ()


def saved_rules(session: Session) -> tuple[Rule, ...]:
    """A finding's rules go when its decision is undone or overruled, and come back with it."""
    rules, actions = _stored_rules(session), session.history.actions
    sources = {rule.made_by for rule in rules}
    gone = {a.act.id for a in actions if a.act.id in sources and not _stands(session, a)}
    return tuple(rule for rule in rules if rule.made_by not in gone)


def _stands(session: Session, action: Action) -> bool:
    """For most of its rows."""
    decided = session.decided
    holding = (
        decided.kind[d.rows] == Kind.DROP
        if d.kind == Kind.DROP
        else decided.label[d.rows] == decided.code(d.label or "")
        for d in action.decisions
    )
    return not action.undone and 2 * sum(rows.sum() for rows in holding) >= action.rows


def change_rules(session: Session, add: Sequence[Rule] = (), remove: Sequence[Rule] = ()) -> None:
    """An added rule takes the place of a saved one of its name."""
    with session.workspace.writing():  # keeps two tabs from losing each other's rules
        names = {rule.name for rule in add}
        kept = [rule for rule in _stored_rules(session) if rule.name not in names or rule in add]
        rules = [rule for rule in dict.fromkeys([*kept, *add]) if rule not in remove]
        write_whole(_path(session), rules_text(rules))


def as_edit(session: Session, before: Rule, after: Rule) -> Rule:
    """`after`, with a claim to the runs of `before`, which a new name would not find."""
    others = [rule for rule in saved_rules(session) if rule != before]
    displaced = [rule for rule in others if rule.name == after.name]
    runs = [run for rule in (before, *displaced) for run in rule.earlier_runs]
    if after.name != before.name and all(rule.name != before.name for rule in others):
        actions = session.caught_up().history.actions  # undone ones too, which can be redone
        runs += [action.act.id for action in actions if _is_run(session, action, before.name)]
    if before.made_by and all(rule.made_by != before.made_by for rule in others):
        runs.append(before.made_by)
    return replace(after, earlier_runs=tuple(dict.fromkeys(runs)))


def save_rule(session: Session, rule: Rule, *, in_place_of: Rule) -> None:
    """An edited rule keeps its turn, since the first rule to decide a row has it."""
    with session.workspace.writing():
        rules = [
            rule if saved == in_place_of or saved.name == rule.name else saved
            for saved in _stored_rules(session)
        ]
        write_whole(_path(session), rules_text(list(dict.fromkeys([*rules, rule]))))


def unused_rule_name(session: Session, stem: str = "") -> str:
    """One under which a new rule replaces neither a saved rule nor a run."""
    saved, actions = {rule.name for rule in _stored_rules(session)}, session.history.not_undone()
    numbered = (f"{stem or 'Rule'} {number}" for number in count(2 if stem else len(saved) + 1))
    names = chain(filter(None, [stem]), numbered)
    return next(
        name
        for name in names
        if name not in saved and not any(_is_run(session, action, name) for action in actions)
    )


def rule_about(rule: Rule) -> str:
    """The log knows a run only by this, so quotes mark the name's end if a label has a colon."""
    name = _quoted(rule.name) if ": " in f"{rule.change_words} " else rule.name
    return f"{name}: {rule.words}"


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def _is_run(session: Session, action: Action, name: str) -> bool:
    about = action.act.about
    if action.act.how != RULE:
        return False
    if about.startswith(f"{_quoted(name)}: "):
        return True
    # A further colon is part of a longer name or, in older logs, which never quote, of a class.
    found = re.match(rf"{re.escape(name)}: (.*?) → (.*?)(?: where |$)", about, re.DOTALL)
    return found is not None and all(
        ": " not in text or session.decided.code(text) is not None for text in found.groups()
    )


def rule_runs(session: Session, rule: Rule) -> list[Action]:
    """Those that stand, whatever the rule said at the time."""
    return [
        action
        for action in session.history.not_undone()
        if action.act.id in rule.earlier_runs or _is_run(session, action, rule.name)
    ]


def rule_action(rule: Rule) -> BulkAction:
    return BulkAction(
        RULE,
        rule_about(rule),
        lambda session: rule_decisions(session.data, session.decided, rule),
        lambda session: rule_runs(session, rule),
    )


@dataclass(frozen=True)
class RuleDraft:
    rule: Rule
    offers: list[Filter]  # other conditions that the rows meet
    approximated: list[str]  # steps of the selection that no condition can express


def draft_rule(session: Session, steps: Sequence[Step], new: str) -> RuleDraft:
    """A rule that would find the selected rows again. An empty `new` leaves it to the scan."""
    # Rows that are corrected already still say what to replace in the next capture.
    is_by_label, decided = any(step.kind == "label" for step in steps), session.decided
    labels, mask = decided.label if is_by_label else decided.original, selected(session, steps)
    code = commonest(labels[mask])
    peers = np.isin(labels, np.unique(labels[mask]) if is_by_label else code)
    rows = np.flatnonzero(mask & peers)
    conditions = [step.value for step in steps if step.kind == "column"]
    others = [step.words for step in steps if step.kind not in ("column", "label")]
    if others or not (conditions or is_by_label):
        conditions += suggest_filters(session.data, rows, peers)
    own = "" if code == UNLABELLED else decided.names[code]
    named = next((step.value for step in steps if step.kind == "label"), [own])
    rule = Rule(
        name=unused_rule_name(session),
        labels=tuple("" if label == NO_LABEL else label for label in named),
        new=new or explainer_for(session.result).at_group(rows).rival_label or "",
        where=tuple(dict.fromkeys(conditions)),
    )
    return RuleDraft(rule, list(fitting_filters(session.data, rows)), others)
