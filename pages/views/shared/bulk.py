"""Deciding many rows at once, after seeing the count and the effect."""

import streamlit as st

from ncrt_core.errors import explain
from ncrt_core.review.bulk import Plan
from ncrt_core.session.bulk_actions import Batch, BulkAction, ConcurrentChange
from ncrt_core.session.session import Session
from ncrt_core.wording import counted, listed
from pages.common.tables import show_table
from pages.common.text import errors_shown, flash, show_text


def show_plan(plan: Plan) -> None:
    show_text(plan.effect)
    for caution in plan.cautions:
        show_text(caution, "warning")


def confirm(session: Session, action: BulkAction) -> None:
    # One snapshot for as long as the dialog is open, so that what is recorded is what was shown.
    st.session_state["confirming"] = session.caught_up(), ""
    # A dialog that was dismissed leaves its answers behind.
    st.session_state.update({"override": False, "bulk note": ""})
    _ask(action)


@st.dialog("Before you decide", width="medium")
@errors_shown()
def _ask(action: BulkAction) -> None:
    session, refusal = st.session_state["confirming"]
    batch, summary = session.plan(action), st.container()
    if batch.steps[0].plan.already_decided and st.checkbox(
        "Also override the rows that are decided already", key="override"
    ):
        batch = session.plan(action, override=True)
    plan = batch.steps[0].plan
    with summary:
        if refusal:
            show_text(f"{refusal} This is the effect now.", "error")
        show_plan(plan)
        if not (changes := batch.changes).empty:
            show_table(changes)
    note = st.text_input(
        "Note", placeholder="Why? It goes into the history and the change log.", key="bulk note"
    )
    rows = counted(plan.rows, "row")
    if st.button(f"Decide {rows}", type="primary", disabled=_is_idle(plan)):
        _record(batch, f"Decided {rows}. Undo takes it back as one step.", note)


def confirm_each(session: Session, title: str, actions: list[tuple[str, BulkAction]]) -> None:
    """Several named actions, in order. Each is a step of its own in the history."""
    st.session_state["confirming"] = session.caught_up(), ""
    st.dialog(title, width="medium")(_ask_each)(actions)


@errors_shown()
def _ask_each(actions: list[tuple[str, BulkAction]]) -> None:
    session, refusal = st.session_state["confirming"]
    if refusal:
        show_text(f"{refusal} This is the effect now.", "error")
    batch = session.plan(*(action for _, action in actions))
    due, idle = [], []
    for (name, _), (_, plan, _) in zip(actions, batch.steps, strict=True):
        if _is_idle(plan):
            idle.append(name)
            continue
        due.append(plan)
        said = " ".join([f"{name}: {plan.effect}", *plan.cautions])
        show_text(said, "warning" if plan.cautions else "plain")
    if idle:
        show_text(f"Applied already, or with no row to decide: {listed(idle)}.", "quiet")
    if not (changes := batch.changes).empty:
        show_table(changes)
    rows = counted(sum(plan.rows for plan in due), "row")
    if st.button(f"Decide {rows}", type="primary", disabled=not due):
        _record(batch, f"Decided {rows}. Undo takes them back one at a time.")


def _is_idle(plan: Plan) -> bool:
    return bool(plan.repeats) or not (plan.rows or plan.replaces)


def _record(batch: Batch, done: str, note: str = "") -> None:
    try:
        batch.record(note)
    except ConcurrentChange as error:
        st.session_state["confirming"] = batch.session.caught_up(), explain(error)
        st.rerun(scope="fragment")
    flash(done)
    st.rerun()
