"""The append-only log of what analysts did, and which of it is in force."""

import getpass
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.identifiers import new_id, now
from ncrt_core.methods.triage import Thresholds
from ncrt_core.os_names import readable
from ncrt_core.review.decisions import SETS_LABEL, Decision, Kind
from ncrt_core.wording import counted, listed

UNDO, REDO, WITHDRAWAL = "undo", "redo", "withdrawal"
RULE, ACCEPT_ALL, IMPORT, BULK_IMPORT = "rule", "accept all", "import", "bulk import"
GROUP, FINDING = "group", "finding"
BULK = (GROUP, FINDING, "selection", RULE, ACCEPT_ALL, BULK_IMPORT)


def _account_name() -> str:
    try:
        return readable(getpass.getuser())
    except (KeyError, OSError):  # no passwd entry, as is usual in a container
        return f"user {os.getuid()}"


@dataclass(frozen=True)
class Analyst:
    id: str = ""  # a signed-in user's address, or else a browser's; empty on the command line
    name: str = field(default_factory=_account_name)


@dataclass(frozen=True)
class Act:
    """Who did something, how, and what was on screen then."""

    who: str
    analyst: str  # `Analyst.id`
    how: str  # row, spot check, import, settle, one of BULK, undo, redo or withdrawal
    about: str = ""  # the group's description, the rule's name, and the like
    scan: str | None = None
    thresholds: Thresholds | None = None
    id: str = field(default_factory=new_id)
    at: str = field(default_factory=now)

    def is_by(self, analyst: Analyst) -> bool:
        return self.analyst == analyst.id if self.analyst else self.who == analyst.name


@dataclass(frozen=True, eq=False)
class Action:
    number: int
    act: Act
    decisions: tuple[Decision, ...]  # rows are positions in the dataset
    target: int | None  # for an undo, a redo or a withdrawal, the number of the action meant
    undone: bool = False

    @property
    def rows(self) -> int:
        return sum(len(decision.rows) for decision in self.decisions)

    @property
    def is_bulk(self) -> bool:
        return self.act.how in BULK or (self.act.how == "settle" and self.rows > 1)


@dataclass(frozen=True, eq=False)
class History:
    actions: tuple[Action, ...]  # oldest first, as recorded
    held_out: BoolVector | None = None  # rows that no bulk action applies to, however old it is
    # Actions that were made on a larger table, which holds out all of this one.
    held_elsewhere: frozenset[int] = frozenset()
    hidden: int = 0  # decisions on rows of hidden sheets, which are not read

    @property
    def last_number(self) -> int:
        return self.actions[-1].number if self.actions else 0

    def not_undone(self) -> list[Action]:
        return [action for action in self.actions if action.decisions and not action.undone]

    @cached_property
    def applied(self) -> tuple[Action, ...]:
        """The actions that apply, each with only the rows that it applies to."""
        actions = (self._without_skipped(a) if a.is_bulk else a for a in self.not_undone())
        return tuple(action for action in actions if action.decisions)

    def _without_skipped(self, action: Action) -> Action:
        decisions = (replace(d, rows=d.rows[~self.skips(action, d)]) for d in action.decisions)
        return replace(action, decisions=tuple(d for d in decisions if len(d.rows)))

    def skips(self, action: Action, decision: Decision) -> BoolVector:
        """Which rows of a bulk action's decision it leaves alone, because they are held out."""
        rows = decision.rows
        held = np.zeros(len(rows), bool) if self.held_out is None else self.held_out[rows]
        return (held | (action.number in self.held_elsewhere)) & (decision.kind != Kind.NOTE)

    def skipped(self) -> dict[int, int]:
        """By an action's number, how many of its rows it leaves alone because they are held out."""
        applied = {action.act.id: action.rows for action in self.applied}
        counts = {a.number: a.rows - applied.get(a.act.id, 0) for a in self.not_undone()}
        return {number: count for number, count in counts.items() if count}

    def in_force(self) -> Iterator[Decision]:
        for action in self.applied:
            in_bulk = action.is_bulk and action.rows > 1
            # A group is a piece that the scan happened to cut. Other bulk actions have an edge.
            is_bounded = in_bulk and action.act.how != GROUP
            for decision in action.decisions:
                yield replace(decision, in_bulk=in_bulk, is_bounded=is_bounded)

    def without(self, numbers: Collection[int]) -> "History":
        actions = (replace(a, undone=True) if a.number in numbers else a for a in self.actions)
        return replace(self, actions=tuple(actions))

    def touched_since(self, number: int) -> Iterator[Decision]:
        """The decisions that were made, undone or redone after that action."""
        meant = {a.target or a.number for a in self.actions if a.number > number}
        actions = (action for action in self.actions if action.number in meant)
        return (d for action in actions for d in action.decisions if d.kind != Kind.NOTE)

    def to_undo(self, number: int | None, where: str) -> Action:
        """The action with that number, or the last that stands."""
        if number is None:
            if not (actions := self.not_undone()):
                raise InputError(f"{where} has no action to undo.")
            return actions[-1]
        action = next((action for action in self.actions if action.number == number), None)
        if action is None:
            raise InputError(f"{where} has no action {number}.", command="See `ncrt history`.")
        if action.target is not None:
            raise InputError(
                f"Action {number} is the {action.act.how} of {action.target}, and decides nothing. "
                "Give the number of a decision."
            )
        if action.undone:
            raise InputError(f"Action {number} is undone already.")
        return action

    def undoable(self, analyst: Analyst) -> list[Action]:
        return [action for action in self.not_undone() if action.act.is_by(analyst)]

    def redoable(self, analyst: Analyst) -> list[Action]:
        """What they undid since their last new decision; the one to redo first comes last."""
        by_number = {action.number: action for action in self.actions}
        stack: dict[int, Action] = {}
        for action in filter(lambda action: action.act.is_by(analyst), self.actions):
            if action.target is None:
                stack.clear()
            elif action.act.how == UNDO:
                stack[action.target] = by_number[action.target]
            else:
                stack.pop(action.target, None)
        return [action for action in stack.values() if action.undone]


def action_words(action: Action) -> str:
    """Such as "accept as DoS, 1,330 rows"."""
    kinds = dict.fromkeys(decision.kind.word for decision in action.decisions)
    labels = dict.fromkeys(str(d.label) for d in action.decisions if d.kind in SETS_LABEL)
    rows = action.rows
    extent = f"row {action.decisions[0].rows[0]}" if rows == 1 else counted(rows, "row")
    return f"{listed(list(kinds))}{' as ' * bool(labels)}{listed(list(labels), most=3)}, {extent}"
