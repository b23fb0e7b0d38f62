"""The append-only log of what analysts did, and which of it is in force."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby

import msgspec
import numpy as np

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Thresholds
from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.tables.places import HIDDEN, Places
from ncrt_core.workspace.analysts import Analyst
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.store import Workspace, new_id, now, to_json

UNDO, REDO, WITHDRAWAL = "undo", "redo", "withdrawal"
RULE, ACCEPT_ALL, IMPORT, BULK_IMPORT = "rule", "accept all", "import", "bulk import"
BULK = ("group", "selection", RULE, ACCEPT_ALL, BULK_IMPORT)
_ADD_DECISION = "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)"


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

    def standing(self) -> tuple[Action, ...]:
        """The actions that apply, each with only the rows that it applies to."""
        return self._standing

    @cached_property
    def _standing(self) -> tuple[Action, ...]:
        actions = (self._sparing(a) if a.is_bulk else a for a in self.not_undone())
        return tuple(action for action in actions if action.decisions)

    def _sparing(self, action: Action) -> Action:
        decisions = (replace(d, rows=d.rows[~self.spares(action, d)]) for d in action.decisions)
        return replace(action, decisions=tuple(d for d in decisions if len(d.rows)))

    def spares(self, action: Action, decision: Decision) -> BoolVector:
        """Which rows of a bulk action's decision it leaves alone, because they are held out."""
        rows = decision.rows
        held = np.zeros(len(rows), bool) if self.held_out is None else self.held_out[rows]
        return (held | (action.number in self.held_elsewhere)) & (decision.kind != Kind.NOTE)

    def spared(self) -> dict[int, int]:
        """By an action's number, how many of its rows it leaves alone because they are held out."""
        applied = {action.act.id: action.rows for action in self.standing()}
        counts = {a.number: a.rows - applied.get(a.act.id, 0) for a in self.not_undone()}
        return {number: count for number, count in counts.items() if count}

    def in_force(self) -> Iterator[Decision]:
        for action in self.standing():
            in_bulk = action.is_bulk and action.rows > 1
            yield from (replace(decision, in_bulk=in_bulk) for decision in action.decisions)

    def without(self, numbers: Collection[int]) -> "History":
        actions = (replace(a, undone=True) if a.number in numbers else a for a in self.actions)
        return replace(self, actions=tuple(actions))

    def touched_since(self, number: int) -> Iterator[Decision]:
        """The decisions that were made, undone or redone after that action."""
        meant = {a.target or a.number for a in self.actions if a.number > number}
        actions = (action for action in self.actions if action.number in meant)
        return (d for action in actions for d in action.decisions if d.kind != Kind.NOTE)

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


def _insert(database: sqlite3.Connection, act: Act, target: int | None = None) -> int | None:
    """The new action's number, or None if it was recorded before."""
    thresholds = act.thresholds and to_json(act.thresholds)
    cursor = database.execute(
        "INSERT OR IGNORE INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (act.id, act.who, act.analyst, act.at, act.how, act.about, act.scan, thresholds, target),
    )
    return cursor.lastrowid if cursor.rowcount else None


def record(
    database: sqlite3.Connection,
    dataset: Dataset,
    places: Places,
    act: Act,
    decisions: Sequence[Decision],
) -> None:
    """Store one action. Sending the same `act.id` again changes nothing."""
    number = _insert(database, act)
    if number is None:
        return
    for decision in decisions:
        files, own = places.of_rows(np.sort(decision.rows))
        cuts = np.searchsorted(files, np.arange(1, len(dataset.scopes)))
        for scope, rows in zip(dataset.scopes, np.split(own.astype("<i8"), cuts), strict=True):
            if len(rows):
                words = decision.kind.word, decision.label, decision.note
                database.execute(_ADD_DECISION, (number, scope, *words, rows.tobytes()))


def withdraw(database: sqlite3.Connection, dataset: Dataset, act: Act, target: int) -> None:
    """Undo an action in this dataset's files alone: it may also be about files opened elsewhere.

    The entry names those files with a decision that has no rows.
    """
    number = _insert(database, act, target)
    for scope in dataset.scopes:
        database.execute(_ADD_DECISION, (number, scope, Kind.UNDECIDED.word, None, "", b""))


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


def actions_made_on(workspace: Workspace, larger: Dataset, dataset: Dataset) -> list[int]:
    """Those that rest on a scan of `larger`, or reach its files outside `dataset`."""
    rows = workspace.query(
        """SELECT number FROM actions WHERE scan IN (SELECT id FROM scans WHERE dataset = ?)
        UNION SELECT action FROM decisions WHERE scope IN (SELECT value FROM json_each(?))""",
        larger.id,
        to_json([scope for scope in larger.scopes if scope not in dataset.scopes]),
    )
    return [row["number"] for row in rows]


def read_history(workspace: Workspace, dataset: Dataset, places: Places) -> History:
    last, *era = workspace.query("SELECT (SELECT max(number) FROM actions), * FROM workspace")[0]
    return _read_history(workspace, dataset.scopes, places, last or 0, tuple(era))


@lru_cache(maxsize=8)
def _read_history(
    workspace: Workspace,
    scopes: tuple[str, ...],
    places: Places,
    last: int,
    era: tuple[str, int],
) -> History:
    """Between deletions a workspace's log only grows, so its last number says what it holds."""
    files = {scope: file for file, scope in enumerate(scopes)}
    rows = workspace.query(
        """WITH own AS (
            SELECT rowid AS place, * FROM decisions WHERE scope IN (SELECT value FROM json_each(?))
        )
        SELECT * FROM actions LEFT JOIN own ON own.action = number
        WHERE coalesce(target, number) IN (SELECT action FROM own) AND number <= ?
            AND (scope IS NOT NULL OR how != ?)
        ORDER BY number, place""",
        to_json(scopes),
        last,
        WITHDRAWAL,
    )
    entries = {n: list(parts) for n, parts in groupby(rows, key=lambda row: row["number"])}
    undone, withdrawn = _replay_undos(entries)
    actions, hidden = [], 0
    for number, entry in entries.items():
        head = entry[0]
        parts = entry if head["target"] is None else []
        left = [part for part in parts if part["scope"] not in withdrawn.get(number, ())]
        is_undone = number in undone or bool(parts and not left)
        decisions = []
        for part in left or parts:
            at = places.rows_at(files[part["scope"]], np.frombuffer(part["rows"], "<i8"))
            shown, kind = at[at != HIDDEN], Kind[part["kind"].upper()]
            hidden += 0 if is_undone else len(at) - len(shown)
            if len(shown):
                decisions.append(Decision(shown, kind, part["label"], part["note"]))
        actions.append(Action(number, _act(head), tuple(decisions), head["target"], is_undone))
    return History(tuple(actions), hidden=hidden)


def _replay_undos(entries: dict[int, list[sqlite3.Row]]) -> tuple[set[int], dict[int, set[str]]]:
    """The actions that are undone whole, and the scopes that others are withdrawn from."""
    undone: set[int] = set()
    withdrawn: dict[int, set[str]] = {}
    for parts in entries.values():
        how, target = parts[0]["how"], parts[0]["target"]
        if how == WITHDRAWAL:
            withdrawn.setdefault(target, set()).update(part["scope"] for part in parts)
        elif how == UNDO:
            undone.add(target)
        elif how == REDO and target in undone:
            undone.remove(target)
        elif how == REDO:
            withdrawn.pop(target, None)
    return undone, withdrawn


def _act(row: sqlite3.Row) -> Act:
    thresholds = row["thresholds"] and msgspec.json.decode(row["thresholds"], type=Thresholds)
    words = {name: row[name] for name in ("how", "about", "scan", "id", "who", "analyst", "at")}
    return Act(thresholds=thresholds, **words)
