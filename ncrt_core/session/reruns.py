"""Bulk actions that replace their own earlier run, so that only the latest one counts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.review.bulk import Plan
from ncrt_core.review.decisions import Decision
from ncrt_core.review.history import ACCEPT_ALL, Act, Action
from ncrt_core.session.session import Desk


@dataclass(frozen=True, eq=False)
class Run:
    act: Act
    wanted: Callable[[Desk], list[Decision]]
    earlier: list[Action]


def plan_runs(
    desk: Desk, runs: Sequence[Run], *, override: bool = False
) -> Iterator[tuple[Desk, Plan]]:
    """Each run's plan and the desk that it starts from, in order, as if none had run before."""
    spared = desk.history.spared()
    desk = desk.without({action.number for run in runs for action in run.earlier})
    for run in runs:
        plan = desk.plan(run.wanted(desk), override=override)
        after = desk.decided.after(plan.decisions)
        same = (
            action.number
            for action in run.earlier
            if action.act.about == run.act.about
            and action.number not in spared
            and desk.decided.after(action.decisions).same_as(after)
        )
        # Overriding takes a new action, since the later decision is the one that counts.
        repeats = None if override else next(same, None)
        yield desk, replace(plan, replaces=tuple(a.number for a in run.earlier), repeats=repeats)
        desk = replace(desk, decided=after)


def accepting(desk: Desk, rows: BoolVector, *, unlabelled: bool) -> Run:
    """`--accept-all` or `--accept-unlabelled`. Accepting all in the dashboard is a person's act."""

    def fills_in(action: Action) -> bool:
        return all((desk.decided.original[d.rows] == UNLABELLED).all() for d in action.decisions)

    earlier = [
        action
        for action in desk.history.not_undone()
        if action.act.how == ACCEPT_ALL
        and not action.act.analyst
        and fills_in(action) == unlabelled
    ]
    act = desk.act(ACCEPT_ALL, "the unlabelled rows" if unlabelled else "the noisy rows")
    return Run(act, lambda now: now.proposals(rows), earlier)
