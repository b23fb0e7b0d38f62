"""The bulk actions that `ncrt export` takes first: rules, then accepting proposals."""

from dataclasses import dataclass

import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.methods.triage import Status
from ncrt_core.review.rules import Rule, matches_by_class
from ncrt_core.session.reruns import accepting, plan_runs
from ncrt_core.session.rulebook import rule_run
from ncrt_core.session.session import Desk, Overtaken, Step
from ncrt_core.wording import counted


@dataclass(frozen=True, eq=False)
class Steps:
    desk: Desk  # that they were planned on
    rules: tuple[Rule, ...]
    noisy: bool
    unlabelled: bool
    planned: list[Step]  # the rules' first
    matches: list[pd.DataFrame]  # for each rule

    @property
    def supposed(self) -> Desk:
        return self.desk.supposing(self.planned)

    def record(self) -> "Steps":
        """The steps as recorded: planned again, around whatever was decided meanwhile."""
        steps = self
        while True:
            try:
                steps.desk.apply(steps.planned)
                return steps
            except Overtaken:
                desk = steps.desk.caught_up()
                steps = plan_steps(desk, self.rules, noisy=self.noisy, unlabelled=self.unlabelled)

    def describe(self) -> None:
        for rule, matches, (_, plan) in zip(self.rules, self.matches, self.planned, strict=False):
            say(f'Rule "{rule.name}" relabels {counted(plan.rows, "row")}. Its filter matches:')
            lines = matches.to_numpy().tolist()
            say_table((name, count, "of", size) for name, count, size, _ in lines)
            if not matches["replaced"].any():
                tell(f'{rule.name}: no matching row is labelled "{rule.old}".')
        names = [rule.name for rule in self.rules]
        names += ["--accept-all"] * self.noisy + ["--accept-unlabelled"] * self.unlabelled
        for name, (_, plan) in zip(names, self.planned, strict=True):
            for caution in plan.cautions:
                tell(f"{name}: {caution}")
        if self.noisy and not self.unlabelled:
            left = _fillable(self.desk) & self.supposed.decided.undecided & ~self.desk.data.held_out
            if left.any():
                rows = counted(int(left.sum()), "unlabelled row")
                tell(f"{rows} could take a label with --accept-unlabelled.")


def plan_steps(desk: Desk, rules: tuple[Rule, ...], *, noisy: bool, unlabelled: bool) -> Steps:
    runs = [rule_run(desk, rule) for rule in rules]
    if noisy:
        runs.append(accepting(desk, desk.status == Status.NOISY, unlabelled=False))
    if unlabelled:
        runs.append(accepting(desk, _fillable(desk), unlabelled=True))
    planned, matches = [], []
    for place, (before, plan) in enumerate(plan_runs(desk, runs)):
        planned.append((runs[place].act, plan))
        if place < len(rules):
            matches.append(matches_by_class(desk.data, before.decided, rules[place]))
    return Steps(desk, rules, noisy, unlabelled, planned, matches)


def _fillable(desk: Desk) -> BoolVector:
    findings = desk.findings
    sure = findings.evidence.confidence >= desk.scan.thresholds.min_confidence
    fillable = (desk.status == Status.UNLABELLED) & sure
    return fillable if findings.unlike is None else fillable & ~findings.unlike
