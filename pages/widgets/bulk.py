"""Deciding many rows at once, after seeing the count and the effect."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from ncrt_core.errors import InputError
from ncrt_core.review.cells import counted
from ncrt_core.review.decisions import Decision
from ncrt_core.workspace.desk import Desk
from pages.widgets.text import flash, show_text

Wanted = Callable[[Desk], list[Decision]]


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


@st.dialog("Before you decide", width="medium")
def confirm(opened: Desk, how: str, about: str, wanted: Wanted) -> None:
    # Afresh, since another tab may have decided some of these rows meanwhile.
    desk = replace(opened.refreshed(), latest_scan=opened.scan)
    try:
        decisions = wanted(desk)
    except InputError as error:
        show_text(str(error), "error")
        return
    plan = desk.plan(decisions)
    summary = st.container()
    if plan.already_decided and st.checkbox("Also override the rows that are decided already"):
        plan = desk.plan(decisions, override=True)
    with summary:
        changed = counted(int(plan.changes["rows"].sum()), "label")
        show_text(f"This decides {counted(plan.rows, 'row')} and changes {changed}.")
        for caution in plan.cautions:
            show_text(caution, "warning")
        if not plan.changes.empty:
            show_changes(plan.changes)
    note = st.text_input("Note", placeholder="Why? It goes into the history and the change log.")
    if st.button(f"Decide {counted(plan.rows, 'row')}", type="primary", disabled=not plan.rows):
        desk.record(desk.act(how, about), tuple(replace(d, note=note) for d in plan.decisions))
        flash(f"Decided {counted(plan.rows, 'row')}. Undo takes it back as one step.")
        st.rerun()
