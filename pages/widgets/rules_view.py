"""Making, previewing and applying rules."""

import numpy as np
import streamlit as st

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import spell
from ncrt_core.review.lens import commonest, lens_for
from ncrt_core.review.rules import (
    Rule,
    fitting_filters,
    matches_by_class,
    parse_rules,
    rule_decision,
    rules_text,
    suggest_filters,
)
from ncrt_core.tables import check_label
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.rulebook import change_rules, rule_about, saved_rules
from ncrt_core.workspace.selection import ByColumn, ByLabel
from pages.widgets.bulk import confirm
from pages.widgets.selecting import selection
from pages.widgets.text import flash, show_text


def _preview(desk: Desk, rule: Rule) -> None:
    matches = matches_by_class(desk.data, desk.decided, rule)
    if matches.empty:
        show_text("No row matches.", "quiet")
        return
    count = st.column_config.NumberColumn
    st.dataframe(
        matches.assign(replaced=np.where(matches["replaced"], f"becomes {rule.new}", "stays")),
        hide_index=True,
        row_height=30,
        column_config={
            "label": "Labelled now",
            "matches": count("Rows that match", format="localized"),
            "of": count("Rows in the class", format="localized"),
            "replaced": "Effect",
        },
    )


@st.dialog("Make a rule", width="large")
def new_rule(desk: Desk, mask: BoolVector, label: str | None) -> None:
    steps, decided = selection(desk), desk.decided
    code = commonest(decided.original[mask])
    rows = np.flatnonzero(mask & (decided.original == code))
    conditions = tuple(step.condition for step in steps if isinstance(step, ByColumn))
    if not conditions or not all(isinstance(step, ByColumn | ByLabel) for step in steps):
        st.caption("A rule can only test columns, so these are suggested. Remove some to widen it.")
        suggested = suggest_filters(desk.data, rows, decided.original == code)
        conditions = tuple(dict.fromkeys(conditions + suggested))
    fitting = dict.fromkeys([*conditions, *fitting_filters(desk.data, rows)])
    # Unwrapped, or losing the focus would shrink it, and move the button from under a click.
    where = st.multiselect(
        "Where", fitting, conditions, lambda c: c.words, select_all=False, wrap=False
    )
    names = list(spell(decided.names, np.arange(len(decided.names) + 1), NO_LABEL))
    label = label or lens_for(desk.data, desk.findings).at_group(rows).rival_label
    offers = list(dict.fromkeys(filter(None, [label, *decided.names])))
    left, right = st.columns(2)
    old = left.selectbox("Replace the label", names, code % len(names))
    new = right.selectbox("With", offers, accept_new_options=True)
    name = st.text_input("Name", f"Rule {len(saved_rules(desk)) + 1}")
    try:
        rule = Rule(name, "" if old == NO_LABEL else old, check_label(desk.data, new), tuple(where))
    except InputError as error:
        show_text(str(error), "error")
        return
    _preview(desk, rule)
    if st.button("Save the rule", type="primary"):
        change_rules(desk, add=[rule])
        flash("The rule is saved. It changes nothing until you apply it.")
        st.session_state["next view"] = "Rules"
        st.rerun()


def show_rules(desk: Desk) -> None:
    rules = saved_rules(desk)
    if not rules:
        st.write(
            "A rule relabels the rows that pass a filter, here and in next week's capture. To make "
            "one, open a group or filter some rows, then choose **Make a rule** under Selection."
        )
    for place, rule in enumerate(rules):
        with st.container(border=True):
            _show_rule(desk, rule, place)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the rules",
            rules_text(rules),
            "rules.toml",
            disabled=not rules,
            on_click="ignore",
        )
        with st.popover("Add rules from a file"):
            upload = st.file_uploader("A rules file", type="toml")
            if upload and st.button("Add these rules"):
                change_rules(desk, add=parse_rules(upload.getvalue(), upload.name))
                st.rerun()
        st.caption("For another capture: `ncrt export NEW --rules rules.toml --out DEST`")


def _show_rule(desk: Desk, rule: Rule, place: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(rule_about(rule))
        if st.button("Apply…", type="primary", key=f"apply {place}"):
            confirm(
                desk,
                "rule",
                rule_about(rule),
                lambda now: [rule_decision(now.data, now.decided, rule)],
            )
        st.button(
            "Delete", key=f"delete {hash(rule)}", on_click=change_rules, args=(desk, (), [rule])
        )
    try:
        _preview(desk, rule)
    except InputError as error:
        show_text(str(error), "error")
