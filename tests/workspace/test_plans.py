"""A bulk action records what its plan showed, or nothing."""

import numpy as np
import pytest

from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.review.history import REDO, RULE, UNDO
from ncrt_core.review.rules import Rule
from ncrt_core.schema.filters import Filter
from ncrt_core.session.rulebook import (
    change_rules,
    plan_rule,
    rule_about,
    rule_matches,
    saved_rules,
    unused_rule_name,
)
from ncrt_core.session.session import Overtaken, open_desk
from ncrt_core.workspace.action_log import reverse
from tests.helpers import again, decide, labels_now, open_file


@pytest.fixture
def desk(workspace, tmp_path):
    (tmp_path / "t.csv").write_text("x,label\n0,ok\n1,ok\n2,ok\n3,ok\n4,DoS\n")
    return open_desk(workspace, open_file(workspace, tmp_path / "t.csv"))


def up_to(most, new, name="Rule 1"):
    return Rule(name, "ok", new, (Filter("x", max=most),))


def run(desk, rule):
    desk.apply([(desk.act(RULE, rule_about(rule)), plan_rule(desk, rule))])
    return again(desk)


@pytest.mark.parametrize("override", [False, True])
def test_a_plan_is_refused_only_if_its_own_rows_were_decided_since(desk, override):
    def dropping(row):
        plan = desk.plan([Decision(np.array([row]), Kind.DROP)], override=override)
        return [(desk.act("selection"), plan)]

    decide(decide(desk, [0], Kind.KEEP), [1], Kind.NOTE, note="odd")
    with pytest.raises(Overtaken):
        desk.apply([*dropping(2), *dropping(0)])
    desk.apply(dropping(1))
    assert again(desk).decided.kind[:3].tolist() == [Kind.KEEP, Kind.DROP, Kind.UNDECIDED]


def test_a_redo_overtakes_a_plan_too(desk):
    kept = decide(desk, [0], Kind.KEEP).history.actions[0].act.id
    reverse(desk.workspace, desk.act(UNDO), kept)
    seen = again(desk)
    reverse(desk.workspace, desk.act(REDO), kept)
    with pytest.raises(Overtaken):
        run(seen, up_to(1, "DoS"))


def test_a_rules_preview_is_what_applying_it_does(desk):
    desk = run(decide(desk, [0], Kind.KEEP), up_to(3, "D0S"))
    rule = up_to(2, "DoS")
    plan = plan_rule(desk, rule)
    assert rule_matches(desk, rule, plan)[["matches", "relabelled"]].to_numpy().tolist() == [[3, 2]]
    assert plan.changes.to_numpy().tolist() == [["D0S", "DoS", 2], ["D0S", "ok", 1]]
    desk = run(desk, rule)
    assert labels_now(desk).tolist() == ["ok", "DoS", "DoS", "ok", "DoS"]
    assert "applied already" in plan_rule(desk, rule).effect


def test_a_replaced_run_can_be_brought_back(desk):
    first = run(desk, up_to(1, "Worm")).history.actions[0]
    assert run(again(desk), up_to(-1, "Worm")).decided.undecided.all()
    reverse(desk.workspace, desk.act(REDO), first.act.id)
    assert labels_now(again(desk))[:3].tolist() == ["Worm", "Worm", "ok"]


def test_a_name_stands_for_one_saved_rule_and_a_new_rule_gets_its_own(desk):
    change_rules(desk, add=[up_to(1, "D0S")])
    change_rules(desk, add=[up_to(1, "DoS")])
    assert saved_rules(desk) == (up_to(1, "DoS"),)
    desk = run(desk, up_to(1, "DoS"))
    change_rules(desk, remove=saved_rules(desk))
    assert unused_rule_name(desk) == "Rule 2"
