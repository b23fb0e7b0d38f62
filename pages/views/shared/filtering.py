"""The bar that shows the selection, and the dialog that narrows it."""

import streamlit as st

from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.schema.filters import Filter
from ncrt_core.session.selection import (
    BY_HELD_OUT,
    Step,
    by_column,
    by_decision,
    by_label,
    by_measure,
    by_status,
    narrowed,
    selected,
)
from ncrt_core.session.session import Session
from ncrt_core.wording import counted
from pages.common.tab import narrow, select_only, selection
from pages.common.text import errors_shown, show_text
from pages.views.shared.conditions import ask_condition, filter_columns

LABEL, STATUS, DECISION = "Label now", "Status of the row", "Decision on the row"
HELD_OUT = "Held-out rows"
MEASURES = {
    "Suspicion of the label": "suspicion",
    "Neighbour disagreement": "entropy",
    "Support for the label": "support",
    "Confidence in the proposal": "confidence",
}


def show_selection_bar(session: Session) -> None:
    steps = selection(session)
    if not steps:
        return
    key = f"steps {hash(steps)}"
    with st.container(horizontal=True, vertical_alignment="center", key="selection_bar"):
        rows = selected(session, steps)
        held_out = int((rows & session.data.held_out).sum())
        apart = f", {held_out:,} of them held out" * bool(held_out)
        st.markdown(f"**{counted(int(rows.sum()), 'row')} selected**{apart}", width="content")
        places = list(range(len(steps)))
        st.multiselect(
            "Selected by",
            places,
            places,
            format_func=lambda place: f"{place + 1}. " * (len(steps) > 1) + steps[place].words,
            label_visibility="collapsed",
            select_all=False,
            wrap=True,
            key=key,
            on_change=lambda: select_only(session, *(steps[p] for p in st.session_state[key])),
        )
        st.button("Clear selection", on_click=select_only, args=(session,))


def filter_button(session: Session) -> None:
    if st.button(
        "Filter", icon=":material/filter_list:", help="Narrow the selection by any column."
    ):
        _filter_dialog(session)


@st.dialog("Narrow the selection", width="medium")
@errors_shown()
def _filter_dialog(session: Session) -> None:
    columns = filter_columns(session.data)
    splits = [HELD_OUT] * bool(session.data.held_out.any())
    by = st.selectbox("By", [LABEL, STATUS, DECISION, *splits, *MEASURES, *columns])
    # The outcome comes last, or its arrival would move the button from under a click.
    question, button = st.container(), st.container()
    # Never disabled, since a value that is still being typed arrives with the click.
    applying = button.button("Apply filter", type="primary")
    with question:
        step = _ask_step(session, by)
    if step:
        count = int(selected(session, narrowed(selection(session), step)).sum())
        show_text(f"{step.words}: that leaves {counted(count, 'row')}.", "quiet")
    if step and applying:
        narrow(session, step)
        st.rerun()


def _ask_step(session: Session, by: str) -> Step | None:
    if by == LABEL:
        labels = st.multiselect("Is one of", [*session.decided.names, NO_LABEL], select_all=False)
        return by_label(tuple(labels)) if labels else None
    if by == STATUS:
        return by_status(st.selectbox("Is", Status, 1, lambda status: status.name.lower()))
    if by == DECISION:
        kinds = [kind for kind in Kind if kind != Kind.NOTE]
        return by_decision(st.selectbox("Is", kinds, format_func=lambda kind: kind.word))
    if by == HELD_OUT:
        return BY_HELD_OUT
    if by in MEASURES:
        return by_measure(MEASURES[by], *st.slider("Between", 0.0, 1.0, (0.5, 1.0)))
    condition = ask_condition(session.data, Filter(by), key=by)
    return by_column(condition) if condition else None
