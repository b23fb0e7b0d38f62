"""A rule's run replaces its earlier one, and no other rule's."""

from dataclasses import replace

import numpy as np
import pytest

from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.review.rules import Rule
from ncrt_core.schema.filters import Filter
from ncrt_core.session.rulebook import as_edit, change_rules, rule_action, save_rule, saved_rules
from ncrt_core.session.session import open_session
from tests.helpers import labels_now, open_file

LABELS = ["Benign", "DoS", "DoS", "Web: XSS"]
MARK = Rule(name="r", labels=("DoS", "Web: XSS"), new="{label}?", reason="no payload")


@pytest.fixture
def session(workspace, tmp_path):
    lines = [f"{x},{label}\n" for x, label in enumerate(LABELS)]
    (tmp_path / "t.csv").write_text("".join(["x,label\n", *lines]))
    return open_session(workspace, open_file(workspace, tmp_path / "t.csv"))


def run(session, rule):
    session.plan(rule_action(rule)).record()
    return session.refreshed()


@pytest.mark.parametrize("first", [MARK, Rule(name="r", any_attack=True, new="Worm")])
def test_a_rule_that_now_drops_leaves_nothing_of_its_relabelling(session, first):
    session = run(session, first)
    assert labels_now(session)[1] != "DoS"
    session = run(session, replace(first, new=None, drop=True, where=(Filter("x", (1,)),)))
    assert labels_now(session).tolist() == LABELS
    assert np.flatnonzero(session.decided.kind).tolist() == [1]
    assert [(d.kind, d.note) for d in session.history.in_force()] == [(Kind.DROP, first.reason)]


def test_a_rule_leaves_the_run_of_one_whose_name_begins_alike(session):
    session = run(session, replace(MARK, name="r: Web", labels=("XSS", "DoS")))
    session = run(session, replace(MARK, labels=("Web: XSS",)))
    assert labels_now(session).tolist() == ["Benign", "DoS?", "DoS?", "Web: XSS?"]


def test_a_run_logged_without_quotes_is_still_replaced(session):
    act = session.act("rule", "r: Web: XSS → Worm where x from 0")
    session.record(act, (Decision(np.array([3]), Kind.RELABEL, "Worm"),))
    assert labels_now(run(session.refreshed(), MARK))[3] == "Web: XSS?"


def test_a_rule_renamed_twice_keeps_its_turn_and_replaces_its_run(session):
    change_rules(session, add=[MARK, replace(MARK, name="last")])
    session = run(session, MARK)
    for name in ("s", "t"):
        before = saved_rules(session)[0]
        edited = as_edit(session, before, Rule(name=name, labels=("DoS",), new="Flood"))
        save_rule(session, edited, in_place_of=before)
    assert [rule.name for rule in saved_rules(session)] == ["t", "last"]
    session = run(session, saved_rules(session)[0])
    assert labels_now(session).tolist() == ["Benign", "Flood", "Flood", "Web: XSS"]
