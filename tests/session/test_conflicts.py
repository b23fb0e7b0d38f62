import numpy as np
import pandas as pd
import pytest

from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import UNDO, Analyst
from ncrt_core.session.conflicts import find_conflicts, settle
from ncrt_core.session.group_actions import group_action
from ncrt_core.session.operations import apply_operations
from ncrt_core.session.session import open_session
from ncrt_core.workspace.action_log import reverse
from tests.helpers import decide, labels_now, operation


@pytest.fixture
def pair(session):
    return [open_session(session.workspace, session.dataset, Analyst(name, name)) for name in "ab"]


def disputed(session):
    return [conflict.rows.tolist() for conflict in find_conflicts(session.refreshed())]


def test_only_different_outcomes_from_different_people_conflict(pair):
    a, b = pair
    decide(a, [0, 1, 2, 3], Kind.RELABEL, "Worm")
    decide(a, [3], Kind.RELABEL, "Virus")
    decide(a, [4], Kind.KEEP)
    decide(a, [5], Kind.UNSURE)
    decide(b, [0], Kind.ACCEPT, "worm")
    decide(b, [4], Kind.KEEP, labels_now(b)[4])
    decide(b, [1, 2, 5], Kind.DROP)
    decide(b, [3], Kind.NOTE, note="odd")
    assert disputed(a) == [[1, 2]]
    decide(b, [3], Kind.UNSURE)
    assert disputed(a) == [[1, 2], [3]]
    decide(a, [1], Kind.DROP)
    assert disputed(a) == [[2], [3]]


def test_settling_takes_one_side_and_can_be_undone(pair):
    a, b = pair
    decide(a, [0], Kind.RELABEL, "Worm")
    b = decide(b, [0], Kind.RELABEL, "Virus")
    (conflict,) = find_conflicts(b)
    settle(a.refreshed(), conflict, conflict.sides[0])
    assert (labels_now(a.refreshed())[0], disputed(a)) == ("Worm", [])
    reverse(a.workspace, a.act(UNDO), a.refreshed().history.actions[-1].act.id)
    assert (labels_now(a.refreshed())[0], disputed(a)) == ("Virus", [[0]])


def test_two_people_deciding_one_group_at_once_lose_nothing(pair):
    a, b = pair
    group = pd.Series(a.result.group).mode()[0]
    for session, label in zip(pair, ("Worm", "Virus"), strict=True):
        sent = operation(
            session, label, how="group", key=str(group), kind="relabel", label=label, seen=0
        )
        assert apply_operations(session.workspace, session.analyst, [sent]).stored == [label]
    assert disputed(b) == [np.flatnonzero(a.result.group == group).tolist()]


def test_undo_and_redo_offer_only_your_own_actions(pair):
    a, b = pair
    own = decide(a, [0], Kind.KEEP).history.actions[-1]
    history = decide(b, [1], Kind.KEEP).history
    assert [action.number for action in history.undoable(a.analyst)] == [own.number]
    reverse(a.workspace, a.act(UNDO), own.act.id)
    history = decide(b, [2], Kind.KEEP).history
    assert [action.number for action in history.redoable(a.analyst)] == [own.number]
    assert history.redoable(b.analyst) == []


def test_a_stale_conflict_is_settled_only_where_it_still_stands(pair):
    a, b = pair
    decide(a, [0, 1, 2], Kind.RELABEL, "Worm")
    (conflict,) = find_conflicts(decide(b, [0, 1, 2], Kind.DROP))
    decide(b, [2], Kind.RELABEL, "Virus")
    assert settle(a.refreshed(), conflict, conflict.sides[0]) == 2
    assert labels_now(a.refreshed())[:3].tolist() == ["Worm", "Worm", "Virus"]
    assert settle(b.refreshed(), conflict, conflict.sides[1]) == 0
    assert disputed(a) == [[2]]


@pytest.mark.parametrize("kind", ["drop", "note"])
def test_a_groups_decision_reaches_only_the_rows_that_its_card_showed(pair, kind):
    a, b = pair
    group = pd.Series(a.result.group).mode()[0]
    earlier, by_command, *shown = np.flatnonzero(a.result.group == group).tolist()
    seen = decide(b, [earlier], Kind.KEEP).history.actions[-1]
    reverse(b.workspace, b.act(UNDO), seen.act.id)
    decide(open_session(a.workspace, a.dataset), [by_command], Kind.KEEP)
    sent = operation(a, "1", how="group", key=str(group), kind=kind, seen=seen.number)
    apply_operations(a.workspace, a.analyst, [sent])
    assert a.refreshed().history.actions[-1].decisions[0].rows.tolist() == shown


def test_a_groups_decision_sees_what_was_decided_just_before_it_is_recorded(pair, monkeypatch):
    a, _ = pair
    group = pd.Series(a.result.group).mode()[0]
    late, *others = np.flatnonzero(a.result.group == group).tolist()

    def overtaken(*arguments):
        decide(open_session(a.workspace, a.dataset), [late], Kind.KEEP)
        return group_action(*arguments)

    monkeypatch.setattr("ncrt_core.session.operations.group_action", overtaken)
    sent = operation(a, "1", how="group", key=str(group), kind="drop", seen=0)
    apply_operations(a.workspace, a.analyst, [sent])
    assert np.flatnonzero(a.refreshed().decided.kind == Kind.DROP).tolist() == others
