"""A dataset's saved rules, kept as a file that `ncrt export --rules` can read."""

from collections.abc import Sequence
from pathlib import Path

from ncrt_core.review.bulk import Plan
from ncrt_core.review.rules import Rule, parse_rules, rule_decision, rules_text
from ncrt_core.tables import atomic_write
from ncrt_core.workspace.desk import Desk


def _path(desk: Desk) -> Path:
    return desk.workspace.folder / "rules" / f"{desk.dataset.id}.toml"


def saved_rules(desk: Desk) -> tuple[Rule, ...]:
    path = _path(desk)
    return parse_rules(path.read_bytes(), path.name) if path.exists() else ()


def change_rules(desk: Desk, add: Sequence[Rule] = (), remove: Sequence[Rule] = ()) -> None:
    with desk.workspace.writing():  # keeps two tabs from losing each other's rules
        rules = [rule for rule in dict.fromkeys([*saved_rules(desk), *add]) if rule not in remove]
        with atomic_write(_path(desk)) as draft:
            draft.write_bytes(rules_text(rules))


def plan_rule(desk: Desk, rule: Rule, *, override: bool = False) -> Plan:
    return desk.plan([rule_decision(desk.data, desk.decided, rule)], override=override)


def rule_about(rule: Rule) -> str:
    return f"{rule.name}: {rule.words}"
