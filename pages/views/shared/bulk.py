"""Deciding many rows at once, after seeing the count and the effect."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from ncrt_core.errors import InputError, explain
from ncrt_core.review.bulk import Plan
from ncrt_core.review.decisions import Decision
from ncrt_core.review.history import RULE
from ncrt_core.review.rules import Rule
from ncrt_core.session.rulebook import plan_rule, rule_about
from ncrt_core.session.session import Desk, Overtaken
from ncrt_core.wording import counted
from pages.common.text import flash, show_text

Wanted = Callable[[Desk], list[Decision]]
Planner = Callable[[Desk, bool], Plan]  # told whether to override decided rows


def show_changes(changes: object) -> None:
    st.dataframe(
        changes,
        hide_index=True,
        row_height=30,
        height="auto",
        column_config={
            "from": "From",
            "to": "To",
            "rows": st.column_config.NumberColumn("Rows", format="localized"),
        },
    )


def confirm(desk: Desk, how: str, about: str, wanted: Wanted) -> None:
    _open(desk, how, about, lambda now, override: now.plan(wanted(now), override=override))


def confirm_rule(desk: Desk, rule: Rule) -> None:
    _open(
        desk, RULE, rule_about(rule), lambda now, override: plan_rule(now, rule, override=override)
    )


def _open(desk: Desk, how: str, about: str, planner: Planner) -> None:
    # One snapshot for as long as the dialog is open, so that what is recorded is what was shown.
    st.session_state["confirming"] = desk.caught_up(), ""
    # A dialog that was dismissed leaves its answers behind.
    st.session_state.update({"override": False, "bulk note": ""})
    _show_plan(how, about, planner)


@st.dialog("Before you decide", width="medium")
def _show_plan(how: str, about: str, planner: Planner) -> None:
    desk, refusal = st.session_state["confirming"]
    try:
        plan = planner(desk, False)
    except InputError as error:
        show_text(explain(error), "error")
        return
    summary = st.container()
    if plan.already_decided and st.checkbox(
        "Also override the rows that are decided already", key="override"
    ):
        plan = planner(desk, True)
    with summary:
        if refusal:
            show_text(f"{refusal} This is the effect now.", "error")
        show_text(plan.effect)
        for caution in plan.cautions:
            show_text(caution, "warning")
        if not plan.changes.empty:
            show_changes(plan.changes)
    note = st.text_input(
        "Note", placeholder="Why? It goes into the history and the change log.", key="bulk note"
    )
    idle = bool(plan.repeats) or not (plan.rows or plan.replaces)
    if st.button(f"Decide {counted(plan.rows, 'row')}", type="primary", disabled=idle):
        noted = replace(plan, decisions=tuple(replace(d, note=note) for d in plan.decisions))
        try:
            desk.apply([(desk.act(how, about), noted)])
        except Overtaken as error:
            st.session_state["confirming"] = desk.caught_up(), explain(error)
            st.rerun(scope="fragment")
        flash(f"Decided {counted(plan.rows, 'row')}. Undo takes it back as one step.")
        st.rerun()
