"""Decisions as the browser sends them. It resends each until told that it is stored."""

from dataclasses import replace
from typing import Literal

import msgspec
import numpy as np

from ncrt_core.errors import InputError, explain
from ncrt_core.methods.triage import Thresholds
from ncrt_core.review.bulk import plan_bulk
from ncrt_core.review.decisions import SETS_LABEL, Decision, Kind, apply_decisions
from ncrt_core.review.group_parts import part_finding
from ncrt_core.review.history import FINDING, GROUP, REDO, UNDO, Act, Action, Analyst
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.session.group_actions import GroupChoice, group_action
from ncrt_core.session.session import Session, open_session
from ncrt_core.workspace.action_log import record, reverse, stored_ids
from ncrt_core.workspace.datasets import find_dataset
from ncrt_core.workspace.scans import load_result
from ncrt_core.workspace.store import Workspace


class Operation(msgspec.Struct, frozen=True):
    id: str
    dataset: str
    how: Literal["row", "group", "spot check", "undo", "redo"]
    key: str  # a row's position, a group's name, or the id of the action to undo or redo
    kind: Literal["accept", "keep", "relabel", "unsure", "drop", "note"] = "note"
    label: str | None = None
    note: str = ""
    about: str = ""
    without: tuple[int, ...] = ()  # rows left out of a group
    without_labels: tuple[str, ...] = ()
    seen: int | None = None  # the last action that a group's card took into account
    scan: str | None = None
    thresholds: Thresholds | None = None


class Receipt(msgspec.Struct, frozen=True):
    stored: list[str]
    refused: dict[str, str]  # id → why; sending these again would not help


def apply_operations(
    workspace: Workspace, analyst: Analyst, messages: list[dict[str, object]]
) -> Receipt:
    stored, refused = stored_ids(workspace, [str(message["id"]) for message in messages]), {}
    sessions: dict[str, Session] = {}
    for message in messages:
        if message["id"] in stored:
            continue
        try:
            operation = msgspec.convert(message, Operation)
            if operation.dataset not in sessions:
                sessions[operation.dataset] = _session(workspace, analyst, operation.dataset)
            _apply(sessions[operation.dataset], operation)
            stored.append(operation.id)
        except (InputError, msgspec.ValidationError) as error:
            refused[str(message["id"])] = explain(error)
    # Tabs share their outbox, so another may have stored the very same operation meanwhile.
    stored += stored_ids(workspace, list(refused))
    return Receipt(stored, {name: why for name, why in refused.items() if name not in stored})


def _session(workspace: Workspace, analyst: Analyst, dataset_id: str) -> Session:
    dataset = find_dataset(workspace, dataset_id)
    if dataset is None:
        raise InputError("Its dataset is no longer in the workspace.")
    return open_session(workspace, dataset, analyst)


def _as_seen(session: Session, seen: int | None) -> Session:
    """As the card showed it: a clash is kept as a conflict, and an undo adds no rows to it."""
    if seen is None or seen >= session.history.last_number:
        return session
    reversed_since = {action.target for action in session.history.actions if action.number > seen}

    def was_seen(action: Action) -> bool:
        if action.number <= seen:
            return not action.undone or action.number in reversed_since
        # The command line takes no side in conflicts, so what it decided is passed over.
        own = action.act.is_by(session.analyst) and action.act.how not in (GROUP, FINDING)
        return not action.undone and (own or not action.act.analyst)

    seen_decisions = (
        d for action in filter(was_seen, session.history.actions) for d in action.decisions
    )
    return replace(session, decided=apply_decisions(session.data.labels, seen_decisions))


def _apply(session: Session, operation: Operation) -> None:
    act = session.act(operation.how, operation.about)
    act = replace(act, id=operation.id, scan=operation.scan, thresholds=operation.thresholds)
    if operation.how in (UNDO, REDO):
        reverse(session.workspace, act, operation.key)
        return
    kind, label = Kind[operation.kind.upper()], operation.label
    if operation.how == GROUP:
        _decide_group(session, operation, act, kind)
        return
    if label is not None or kind in SETS_LABEL:
        label = check_label(session.data, label or "")
    if not operation.key.isdecimal() or int(operation.key) >= len(session.decided.label):
        raise InputError(f"There is no row {operation.key}.")
    session.record(act, (Decision(np.array([int(operation.key)]), kind, label, operation.note),))


def _decide_group(session: Session, operation: Operation, act: Act, kind: Kind) -> None:
    if operation.scan not in [scan.id for scan in session.scans]:
        raise InputError(f"The scan that made group {operation.key} has been deleted.")
    result = load_result(session.workspace, str(operation.scan), session.data)
    if len(result.given) != len(session.decided.label):
        raise InputError(f"The scan that made group {operation.key} read other rows.")
    left_out = operation.without, operation.without_labels
    choice = GroupChoice(operation.key, kind, operation.label, operation.note, *left_out)
    if operation.key.isdecimal() and part_finding(result, operation.key):
        act = replace(act, how=FINDING)
    action = group_action(result, choice, act.how, act.about)
    # Under the lock, so that nothing is decided between reading the log and adding to it.
    with session.workspace.writing() as database:
        shown = _as_seen(session.caught_up(), operation.seen)
        plan = plan_bulk(action.decisions(shown), shown.decided, session.data.held_out)
        if not plan.rows:
            raise InputError(f"Every row of group {operation.key} had been decided already.")
        record(database, session.dataset, session.data.table.places, act, plan.decisions)
    action.once_recorded(session, act, plan)
