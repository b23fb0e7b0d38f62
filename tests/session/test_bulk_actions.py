"""A bulk action records what its plan showed, or nothing."""

import numpy as np
import pytest

from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import REDO, UNDO
from ncrt_core.review.rules import Rule, matches_by_class
from ncrt_core.schema.filters import Filter
from ncrt_core.session.bulk_actions import ConcurrentChange, decide_rows
from ncrt_core.session.rulebook import change_rules, rule_action, saved_rules, unused_rule_name
from ncrt_core.session.session import open_session
from ncrt_core.workspace.action_log import reverse
from tests.helpers import decide, labels_now, open_file


@pytest.fixture
def session(workspace, tmp_path):
    (tmp_path / "t.csv").write_text("x,label\n0,ok\n1,ok\n2,ok\n3,ok\n4,DoS\n")
    return open_session(workspace, open_file(workspace, tmp_path / "t.csv"))


def up_to(most, new, name="Rule 1"):
    return Rule(name=name, labels=("ok",), new=new, where=(Filter("x", max=most),))


def run(session, rule):
    session.plan(rule_action(rule)).record()
    return session.refreshed()


@pytest.mark.parametrize("override", [False, True])
def test_a_plan_is_refused_only_if_its_own_rows_were_decided_since(session, override):
    def dropping(row):
        return decide_rows(np.arange(5) == row, Kind.DROP, "", "")

    decide(decide(session, [0], Kind.KEEP), [1], Kind.NOTE, note="odd")
    with pytest.raises(ConcurrentChange):
        session.plan(dropping(2), dropping(0), override=override).record()
    session.plan(dropping(1), override=override).record()
    assert session.refreshed().decided.kind[:3].tolist() == [Kind.KEEP, Kind.DROP, Kind.UNDECIDED]


def test_a_redo_overtakes_a_plan_too(session):
    kept = decide(session, [0], Kind.KEEP).history.actions[0].act.id
    reverse(session.workspace, session.act(UNDO), kept)
    seen = session.refreshed()
    reverse(session.workspace, session.act(REDO), kept)
    with pytest.raises(ConcurrentChange):
        run(seen, up_to(1, "DoS"))


def test_a_rules_preview_is_what_applying_it_does(session):
    session = run(decide(session, [0], Kind.KEEP), up_to(3, "D0S"))
    rule = up_to(2, "DoS")
    batch = session.plan(rule_action(rule))
    (step,) = batch.steps
    assert matches_by_class(session.data, step.before, rule)["matches"].tolist() == [3]
    assert step.plan.rows == 2
    assert batch.changes.to_numpy().tolist() == [["D0S", "DoS", 2], ["D0S", "ok", 1]]
    session = run(session, rule)
    assert labels_now(session).tolist() == ["ok", "DoS", "DoS", "ok", "DoS"]
    assert "applied already" in session.plan(rule_action(rule)).steps[0].plan.effect


def test_a_replaced_run_can_be_brought_back(session):
    first = run(session, up_to(1, "Worm")).history.actions[0]
    assert run(session.refreshed(), up_to(-1, "Worm")).decided.undecided.all()
    reverse(session.workspace, session.act(REDO), first.act.id)
    assert labels_now(session.refreshed())[:3].tolist() == ["Worm", "Worm", "ok"]


def test_a_name_stands_for_one_saved_rule_and_a_new_rule_gets_its_own(session):
    change_rules(session, add=[up_to(1, "D0S")])
    change_rules(session, add=[up_to(1, "DoS")])
    assert saved_rules(session) == (up_to(1, "DoS"),)
    session = run(session, up_to(1, "DoS"))
    change_rules(session, remove=saved_rules(session))
    assert unused_rule_name(session) == "Rule 2"
