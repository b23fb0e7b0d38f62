"""Deciding findings, and the rules that come of it."""

import re
from dataclasses import replace

import numpy as np
import pytest

from ncrt_core.findings.finding import ATTEMPTED
from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import REDO
from ncrt_core.samples.demo import demo_flows
from ncrt_core.session.group_actions import GroupChoice, group_action
from ncrt_core.session.operations import apply_operations
from ncrt_core.session.rulebook import as_edit, rule_action, saved_rules
from ncrt_core.session.session import open_files
from ncrt_core.session.views.column_colours import column_colours
from ncrt_core.session.views.ranked_lines import ranked_lines
from ncrt_core.session.views.row_cards import row_cards
from tests.helpers import decide, finding_number, labels_now, operation


def send(session, kind_of_finding, name="1", suffix="", **fields):
    key = f"{finding_number(session, kind_of_finding)}{suffix}"
    sent = operation(session, name, how="group", key=key, **fields)
    assert not apply_operations(session.workspace, session.analyst, [sent]).refused
    return session.refreshed()


def test_each_ticked_label_is_marked_as_attempted_and_the_rule_says_the_same(session):
    after = send(session, "no-payload", kind="accept", label=ATTEMPTED, without_labels=["DoS"])
    changed = labels_now(after) != labels_now(session)
    own = session.result.group == finding_number(session, "no-payload")
    assert (changed == own & (labels_now(session) == "Brute force")).all()
    assert set(labels_now(after)[changed]) == {"Brute force - Attempted"}
    (rule,) = saved_rules(after)
    assert (rule.labels, rule.new) == (("Brute force",), ATTEMPTED)


def test_a_findings_rule_goes_with_an_undo_and_comes_back_with_a_redo(session):
    after = send(session, "housekeeping", kind="drop")
    (rule,) = saved_rules(after)
    assert rule.drop
    after.undo()
    assert not saved_rules(after.refreshed())
    send(session, "reversed", "2", kind="accept", label="DoS").reverse(REDO, "1")
    assert [rule.name for rule in saved_rules(session.refreshed())] == [
        "Housekeeping",
        "Reversed flows",
    ]


@pytest.mark.parametrize("fields", [{"kind": "keep"}, {"kind": "drop", "suffix": "a"}])
def test_no_rule_is_saved_that_would_do_more_than_was_decided(session, fields):
    assert not saved_rules(send(session, "reversed", **fields))


def test_a_rule_spares_a_label_that_was_kept_and_goes_when_it_is_overruled(session):
    send(session, "no-payload", kind="keep", without_labels=["Brute force"])
    after = send(session, "no-payload", "2", kind="accept", label=ATTEMPTED)
    assert [rule.labels for rule in saved_rules(after)] == [("Brute force",)]
    line = ranked_lines(after, after.decided.undecided)[0][finding_number(after, "no-payload")]
    assert re.fullmatch(r"\d+ now Brute force - Attempted, \d+ kept", line.decided)
    rows = after.history.actions[-1].decisions[0].rows
    assert not saved_rules(decide(after, rows, Kind.KEEP, how="selection"))


def test_a_rescan_neither_spreads_a_findings_decision_nor_reports_it_again(session):
    after = send(session, "no-payload", kind="accept", label=ATTEMPTED)
    again = after.run_scan(with_decisions=True)
    noisy = (again.status == Status.NOISY) & again.decided.undecided
    assert (labels_now(session) == demo_flows()[1])[noisy].sum() < 5
    assert again.headline.endswith(f"besides {after.history.actions[0].rows} decided rows.")
    assert "no-payload" not in set(again.result.findings["kind"])


def test_an_edited_rule_takes_the_place_of_its_findings_decision(session):
    after = send(session, "no-payload", kind="accept", label=ATTEMPTED)
    (rule,) = saved_rules(after)
    edited = as_edit(after, rule, replace(rule, labels=("DoS",), made_by=""))
    after.plan(rule_action(edited)).record()
    now = labels_now(session.refreshed())
    assert set(now[now != labels_now(session)]) == {"DoS - Attempted"}


def test_the_strong_findings_mend_the_demo_and_their_rules_mend_another_capture(session, tmp_path):
    result = session.result
    choices = [
        GroupChoice(str(group), Kind.ACCEPT, finding.true_label)
        for group, finding in enumerate(result.ranked_findings)
        if finding.is_strong
    ]
    session.plan(*(group_action(result, choice, "selection", "") for choice in choices)).record()
    truth = demo_flows()[1]
    assert (labels_now(session) != truth).sum() > 950
    assert (labels_now(session.refreshed()) != truth).sum() < 80

    flows, truth = demo_flows(seed=1)
    flows.to_csv(tmp_path / "next.csv", index=False)
    other = open_files(tmp_path / "other", [tmp_path / "next.csv"])
    mended = labels_now(other.plan(*map(rule_action, saved_rules(session))).supposed)
    changed = mended != flows["label"]
    assert changed.sum() > 700
    assert (mended == truth)[changed].mean() > 0.98


def test_a_flagged_rows_card_shows_the_finding_in_place_of_a_proposal(session):
    number = finding_number(session, "no-payload")
    rows = np.flatnonzero((session.result.group == number) & (labels_now(session) == "DoS"))
    (card,) = row_cards(session, rows[-1:])
    assert (card.status, card.proposal) == ("hard", "DoS - Attempted")
    assert (card.finding.number, card.finding.alternative) == (number, "Benign")
    assert card.reasons[0].feature == "bytes_out"


def test_any_order_keeps_strong_findings_on_top_and_says_what_was_decided(session):
    session = decide(session, np.flatnonzero(session.result.group == 0), Kind.RELABEL, "Worm")
    lines, _ = ranked_lines(session, session.decided.undecided, "rows", reverse=True)
    strong = [line for line in lines if line.is_strong]
    assert lines[: len(strong)] == sorted(strong, key=lambda line: line.rows)
    assert (strong[-1].number, strong[-1].waiting, strong[-1].decided) == (0, 0, "now Worm")


def test_every_column_can_colour_the_map(session):
    frame, rows = session.data.table.frame, np.arange(0, 6000, 3)
    colours = {name: column_colours(session.data, name, rows) for name in frame}
    ports = np.array(colours["dst_port"].names)[colours["dst_port"].of_row]
    assert ((ports == "443") == (frame["dst_port"][rows] == 443)).all()
    for name in ("timestamp", "duration"):
        by_value = np.array(colours[name].of_row)[np.argsort(frame[name][rows].to_numpy())]
        assert (np.diff(by_value) >= 0).all()
        assert len(set(by_value)) > 4
