"""The append-only log of what analysts did, and which of it is in force."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

import msgspec
import numpy as np

from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Thresholds
from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.workspace.analysts import Analyst
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.store import Workspace, new_id, now, to_json

UNDO, REDO = "undo", "redo"


@dataclass(frozen=True)
class Act:
    """Who did something, how, and what was on screen then."""

    who: str
    analyst: str  # `Analyst.id`
    how: str  # row, group, selection, rule, accept all, spot check, import, settle, undo or redo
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
    target: int | None  # for an undo or a redo, the number of the action meant
    undone: bool = False


@dataclass(frozen=True, eq=False)
class History:
    actions: tuple[Action, ...]  # oldest first

    @property
    def last_number(self) -> int:
        return self.actions[-1].number if self.actions else 0

    def standing(self) -> list[Action]:
        return [action for action in self.actions if action.decisions and not action.undone]

    def in_force(self) -> Iterator[Decision]:
        return (decision for action in self.standing() for decision in action.decisions)

    def undoable(self, analyst: Analyst) -> list[Action]:
        return [action for action in self.standing() if action.act.is_by(analyst)]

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


def _insert(database: sqlite3.Connection, act: Act, target: int | None = None) -> int | None:
    """The new action's number, or None if it was recorded before."""
    thresholds = act.thresholds and to_json(act.thresholds)
    cursor = database.execute(
        "INSERT OR IGNORE INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (act.id, act.who, act.analyst, act.at, act.how, act.about, act.scan, thresholds, target),
    )
    return cursor.lastrowid if cursor.rowcount else None


def record(
    workspace: Workspace,
    dataset: Dataset,
    source_rows: Sequence[int],
    act: Act,
    decisions: Sequence[Decision],
) -> None:
    """Store one action whole. Sending the same `act.id` again changes nothing."""
    starts = np.cumsum([0, *source_rows])
    with workspace.writing() as database:
        number = _insert(database, act)
        if number is None:
            return
        for decision in decisions:
            rows = np.sort(decision.rows)
            cuts = np.searchsorted(rows, starts)
            for file, scope in enumerate(dataset.scopes):
                places = (rows[cuts[file] : cuts[file + 1]] - starts[file]).astype("<i8")
                if len(places):
                    words = decision.kind.word, decision.label, decision.note
                    database.execute(
                        "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)",
                        (number, scope, *words, places.tobytes()),
                    )


def reverse(workspace: Workspace, act: Act, target_id: str) -> None:
    """Undo or redo, as `act.how` says, the action with that id."""
    with workspace.writing() as database:
        found = database.execute("SELECT number FROM actions WHERE id = ?", (target_id,)).fetchone()
        if not found:
            raise InputError(f"There is nothing to {act.how}: that action was never stored.")
        _insert(database, act, found["number"])


def stored_ids(workspace: Workspace, ids: Sequence[str]) -> list[str]:
    sql = "SELECT id FROM actions WHERE id IN (SELECT value FROM json_each(?))"
    return [row["id"] for row in workspace.query(sql, to_json(list(ids)))]


def has_decisions(workspace: Workspace, scope: str) -> bool:
    return bool(workspace.query("SELECT 1 FROM decisions WHERE scope = ? LIMIT 1", scope))


def read_history(workspace: Workspace, dataset: Dataset, source_rows: Sequence[int]) -> History:
    last, *era = workspace.query("SELECT (SELECT max(number) FROM actions), * FROM workspace")[0]
    return _read_history(workspace, dataset.scopes, tuple(source_rows), last or 0, tuple(era))


@lru_cache(maxsize=8)
def _read_history(
    workspace: Workspace,
    scopes: tuple[str, ...],
    source_rows: tuple[int, ...],
    last: int,
    era: tuple[str, int],
) -> History:
    """Between deletions a workspace's log only grows, so its last number says what it holds."""
    starts = dict(zip(scopes, np.cumsum([0, *source_rows]), strict=False))
    rows = workspace.query(
        """WITH own AS (
            SELECT rowid AS place, * FROM decisions WHERE scope IN (SELECT value FROM json_each(?))
        )
        SELECT * FROM actions LEFT JOIN own ON own.action = number
        WHERE coalesce(target, number) IN (SELECT action FROM own) AND number <= ?
        ORDER BY number, place""",
        to_json(scopes),
        last,
    )
    actions: dict[int, Action] = {}
    for number, group in groupby(rows, key=lambda row: row["number"]):
        parts = list(group)
        head = parts[0]
        thresholds = head["thresholds"] and msgspec.json.decode(head["thresholds"], type=Thresholds)
        words = {
            name: head[name] for name in ("how", "about", "scan", "id", "who", "analyst", "at")
        }
        decisions = tuple(
            Decision(
                np.frombuffer(part["rows"], "<i8") + starts[part["scope"]],
                Kind[part["kind"].upper()],
                part["label"],
                part["note"],
            )
            for part in parts
            if part["scope"]
        )
        target = head["target"]
        actions[number] = Action(number, Act(thresholds=thresholds, **words), decisions, target)
        if target is not None:
            actions[target] = replace(actions[target], undone=head["how"] == UNDO)
    return History(tuple(actions.values()))
