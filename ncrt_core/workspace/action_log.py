"""Storing actions, and reading them back as a dataset's history."""

import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import msgspec
import numpy as np

from ncrt_core.errors import InputError
from ncrt_core.identifiers import to_json
from ncrt_core.io.places import HIDDEN, Places
from ncrt_core.methods.triage import Thresholds
from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.review.history import REDO, UNDO, WITHDRAWAL, Act, Action, History
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.store import Workspace

_ADD_DECISION = "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)"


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
    workspace: Workspace, scopes: tuple[str, ...], places: Places, last: int, era: tuple[str, int]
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
