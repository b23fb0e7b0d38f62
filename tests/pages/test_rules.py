from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from ncrt_core.review.rules import Rule
from ncrt_core.schema.filters import Filter
from ncrt_core.session.rulebook import change_rules, rule_action, saved_rules
from tests.pages.driving import press, text, widget

WEB = Filter("dst_port", ("80", "443"))
RULE = Rule(name="web", labels=("Benign",), new="Web", where=(WEB,), reason="*Seen* in the capture")


def _form(session, rule):
    """AppTest runs the whole page on every click, which would close a dialog."""
    import streamlit as st

    from pages.views.review.rule_form import ask_rule, open_rule_form

    if "rule lines" not in st.session_state:
        open_rule_form(session, rule)
    elif "next view" not in st.session_state:
        ask_rule(session, rule, (), "")


def form(session, rule):
    change_rules(session, add=[rule])
    return AppTest.from_function(_form, args=(session, rule), default_timeout=60).run()


def test_each_rule_says_why_and_whether_it_is_applied_and_its_effect_when_asked(tab, session):
    stale, idle = (replace(RULE, name=name, where=()) for name in ("stale", "idle"))
    session.plan(rule_action(RULE), rule_action(stale)).record()
    change_rules(session, add=[RULE, replace(stale, new="Other"), idle])
    frame = session.data.table.frame
    rows = (frame["dst_port"].isin([80, 443]) & (frame["label"] == "Benign")).sum()
    page = tab("review").button_group(key="view").set_value("Rules").run()
    for words in (f"Applied to {rows:,} rows", "Edited since it was applied", "Not applied"):
        assert f"{words} · *Seen* in the capture" in text(page)
    assert not page.dataframe
    effect = page.toggle[0].set_value(True).run().dataframe[0].value.set_index("label")
    assert effect["taken"].sum() == effect.loc["Benign", "taken"] == rows
    assert "stale: This decides" in text(press(page, "Apply all"))


def test_a_saved_rule_is_edited_in_every_part(session):
    page = press(form(session, RULE), "Change")
    widget(page.checkbox, "Negate").check()
    widget(page.checkbox, "Any attack").check()
    page.radio(key="rule action").set_value("Drop them")
    page.text_input(key="rule name").set_value("not web")
    widget(page.selectbox, "on a column").set_value("packets_back").run()
    assert "A condition is not complete" in text(press(page, "Save the rule"))
    assert saved_rules(session) == (RULE,)
    [box for box in page.text_input if box.label == "At most"][-1].set_value("0")
    press(page, "Save the rule")
    where = (Filter("dst_port", ("80", "443"), negate=True), Filter("packets_back", max=0))
    assert saved_rules(session) == (
        Rule(name="not web", any_attack=True, drop=True, where=where, reason=RULE.reason),
    )


@pytest.mark.parametrize(
    "condition",
    [
        Filter("dst_port", ("", 80)),
        Filter("dst_port", min=0, max=1023, negate=True),
        Filter("protocol", ('a, "b"', "tcp")),
        Filter("src_ip", networks=("10.0.0.0/8", "192.168.10.8")),
        Filter("timestamp", start="14:00"),
    ],
)
def test_opening_a_condition_loses_nothing_of_it(session, condition):
    rule = replace(RULE, labels=("Benign", "From another capture", ""), where=(condition,))
    assert not text(press(press(form(session, rule), "Change"), "Save the rule"))
    assert saved_rules(session) == (rule,)
