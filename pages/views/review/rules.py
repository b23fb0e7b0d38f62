"""The saved rules: a line each, and applying them."""

import streamlit as st

from ncrt_core.review.rule_files import parse_rules, rules_text
from ncrt_core.review.rules import Rule
from ncrt_core.session.rulebook import change_rules, rule_about, rule_action, rule_runs, saved_rules
from ncrt_core.session.session import Session
from ncrt_core.wording import counted
from pages.common.text import errors_shown, show_text
from pages.components.downloads import download_button
from pages.views.review.rule_effect import show_rule_effect
from pages.views.review.rule_form import open_rule_form
from pages.views.shared.bulk import confirm, confirm_each

NOT_APPLIED, EDITED = "Not applied", "Edited since it was applied"


def show_rules(session: Session) -> None:
    rules = saved_rules(session)
    standings = {rule: _standing(session, rule) for rule in rules}
    if not rules:
        st.write(
            "A rule relabels or drops the rows that pass a filter, here and in next week's "
            "capture. To make one, accept a finding, or select some rows and choose "
            "**Make a rule** under Selection."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        is_due = not {NOT_APPLIED, EDITED}.isdisjoint(standings.values())
        if len(rules) > 1 and st.button("Apply all…", type="primary" if is_due else "secondary"):
            confirm_each(session, "Apply all rules", [(r.name, rule_action(r)) for r in rules])
        download_button(
            "Download the rules",
            "rules.toml",
            lambda path: path.write_bytes(rules_text(rules)),
            disabled=not rules,
        )
        with st.popover("Add rules from a file"), errors_shown():
            upload = st.file_uploader("A rules file", type="toml")
            if upload and st.button("Add these rules"):
                change_rules(session, add=parse_rules(upload.getvalue(), upload.name))
                st.rerun()
        st.caption("For another capture: `ncrt export NEW --rules rules.toml --out DEST`")
    with st.container(gap="xsmall"):
        for rule, standing in standings.items():
            _show_rule(session, rule, standing, is_alone=len(rules) == 1)


def _show_rule(session: Session, rule: Rule, standing: str, *, is_alone: bool) -> None:
    key = hash(rule)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            show_text(rule_about(rule))
            show_text(" · ".join(filter(None, [standing, rule.reason])), "quiet")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            shows_effect = st.toggle("Effect", key=f"effect {key}")
            if st.button("Apply…", type="primary" if is_alone else "secondary", key=f"apply {key}"):
                confirm(session, rule_action(rule))
            if st.button("Edit…", key=f"edit {key}"):
                open_rule_form(session, rule)
            st.button(
                "Delete",
                type="tertiary",
                key=f"delete {key}",
                on_click=change_rules,
                args=(session, (), [rule]),
            )
    if shows_effect:
        with st.container(border=True), errors_shown():
            show_rule_effect(session, rule)


def _standing(session: Session, rule: Rule) -> str:
    runs = rule_runs(session, rule)
    if any(run.act.id == rule.made_by for run in session.history.not_undone()) and not runs:
        return "Applied, as a finding"
    if not runs:
        return NOT_APPLIED
    if any(run.act.about != rule_about(rule) for run in runs):
        return EDITED
    return f"Applied to {counted(sum(run.rows for run in runs), 'row')}"
