"""A dataset's saved rules, kept as a file that `ncrt export --rules` can read."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from ncrt_core.io.atomic import atomic_write
from ncrt_core.review.bulk import Plan, changes_between
from ncrt_core.review.history import RULE, Action
from ncrt_core.review.rules import Rule, matches_by_class, parse_rules, rule_decision, rules_text
from ncrt_core.session.reruns import Run, plan_runs
from ncrt_core.session.session import Desk


def _path(desk: Desk) -> Path:
    return desk.workspace.folder / "rules" / f"{desk.dataset.id}.toml"


def saved_rules(desk: Desk) -> tuple[Rule, ...]:
    path = _path(desk)
    return parse_rules(path.read_bytes(), path.name) if path.exists() else ()


def change_rules(desk: Desk, add: Sequence[Rule] = (), remove: Sequence[Rule] = ()) -> None:
    """An added rule takes the place of a saved one of its name."""
    with desk.workspace.writing():  # keeps two tabs from losing each other's rules
        names = {rule.name for rule in add}
        kept = [rule for rule in saved_rules(desk) if rule.name not in names or rule in add]
        rules = [rule for rule in dict.fromkeys([*kept, *add]) if rule not in remove]
        with atomic_write(_path(desk)) as draft:
            draft.write_bytes(rules_text(rules))


def unused_rule_name(desk: Desk) -> str:
    """One under which a new rule replaces neither a saved rule nor a run."""
    saved = {rule.name for rule in saved_rules(desk)}
    names = (f"Rule {number}" for number in count(len(saved) + 1))
    return next(name for name in names if name not in saved and not _runs_of(desk, name))


def rule_about(rule: Rule) -> str:
    return f"{rule.name}: {rule.words}"


def _runs_of(desk: Desk, name: str) -> list[Action]:
    """The log has only `rule_about`, where a colon can be part of the name or of a class."""
    pattern = re.compile(rf"{re.escape(name)}: (.*?) → (.*?) where ", re.DOTALL)
    return [
        action
        for action in desk.history.not_undone()
        if action.act.how == RULE
        and (found := pattern.match(action.act.about))
        and all(": " not in text or desk.decided.code(text) is not None for text in found.groups())
    ]


def rule_run(desk: Desk, rule: Rule) -> Run:
    return Run(
        desk.act(RULE, rule_about(rule)),
        lambda now: [rule_decision(now.data, now.decided, rule)],
        _runs_of(desk, rule.name),
    )


def plan_rule(desk: Desk, rule: Rule, *, override: bool = False) -> Plan:
    """Its `changes` are from the labels as they stand, so they include what it takes back."""
    run = rule_run(desk, rule)
    ((_, plan),) = plan_runs(desk, [run], override=override)
    after = desk.supposing([(run.act, plan)])
    return replace(plan, changes=changes_between(desk.decided, after.decided))


def rule_matches(desk: Desk, rule: Rule, plan: Plan) -> pd.DataFrame:
    """`matches_by_class` before the rule, and how many of each class its plan has `relabelled`."""
    matches = matches_by_class(desk.data, desk.without(plan.replaces).decided, rule)
    return matches.assign(relabelled=np.where(matches["replaced"], plan.rows, 0))
