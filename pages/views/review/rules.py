"""The saved rules: what each would do, and applying it."""

import streamlit as st

from ncrt_core.review.rule_files import parse_rules, rules_text
from ncrt_core.review.rules import Rule, matches_by_class
from ncrt_core.session.rulebook import change_rules, rule_about, rule_action, saved_rules
from ncrt_core.session.session import Session
from pages.common.tables import show_table
from pages.common.text import errors_shown, show_text
from pages.components.downloads import download_button
from pages.views.shared.bulk import confirm, show_plan


def show_rule_effect(session: Session, rule: Rule) -> None:
    (step,) = session.plan(rule_action(rule)).steps
    matches = matches_by_class(session.data, step.before, rule)
    if matches.empty:
        show_text("No row matches.", "quiet")
    else:
        matches["relabelled"] = matches.pop("replaced") * step.plan.rows
        titles = {"label": "Labelled", "matches": "Rows that match", "of": "Rows in the class"}
        show_table(matches, titles | {"relabelled": "Rows that the rule relabels"})
    show_plan(step.plan)


def show_rules(session: Session) -> None:
    rules = saved_rules(session)
    if not rules:
        st.write(
            "A rule relabels the rows that pass a filter, here and in next week's capture. To make "
            "one, open a group or filter some rows, then choose **Make a rule** under Selection."
        )
    for rule in rules:
        with st.container(border=True):
            _show_rule(session, rule)
    with st.container(horizontal=True, vertical_alignment="center"):
        download_button(
            "Download the rules",
            "rules.toml",
            lambda path: path.write_bytes(rules_text(rules)),
            disabled=not rules,
        )
        with st.popover("Add rules from a file"):
            upload = st.file_uploader("A rules file", type="toml")
            if upload and st.button("Add these rules"):
                change_rules(session, add=parse_rules(upload.getvalue(), upload.name))
                st.rerun()
        st.caption("For another capture: `ncrt export NEW --rules rules.toml --out DEST`")


def _show_rule(session: Session, rule: Rule) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(rule_about(rule))
        if st.button("Apply…", type="primary", key=f"apply {hash(rule)}"):
            confirm(session, rule_action(rule))
        st.button(
            "Delete", key=f"delete {hash(rule)}", on_click=change_rules, args=(session, (), [rule])
        )
    with errors_shown():
        show_rule_effect(session, rule)
