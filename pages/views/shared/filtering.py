"""The bar that shows the selection, and the dialog that narrows it."""

import streamlit as st

from ncrt_core.io.cells import is_numeric
from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.schema.filters import Filter, column_times, common_values, holds_addresses
from ncrt_core.schema.numbers import read_number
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
from pages.common.typed import ask_texts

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
    columns = [name for name in session.data.table.frame if name != session.data.label]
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
    condition = _ask_filter(session, by)
    return None if condition == Filter(by) else by_column(condition)


def _ask_filter(session: Session, name: str) -> Filter:
    column = session.data.table.frame[name]
    if times := column_times(session.data, name):
        style = "%Y-%m-%d %H:%M" if times.dated else "%H:%M"
        ends = [f"{end:{style}}" for end in (times.values.min(), times.values.max())]
        start, end = (
            place.text_input(word, placeholder=example, key=f"{word} {name}").strip() or None
            for place, word, example in zip(st.columns(2), ("From", "To"), ends, strict=True)
        )
        zone = " Times are in UTC, unless you add an offset to a date and time." * times.in_utc
        st.caption(f"A time alone, such as 14:00, means that time on every day.{zone}")
        return Filter(name, start=start, end=end)
    addresses = holds_addresses(column)
    hint = "Addresses or 10.0.0.0/8" if addresses else "Values"
    typed = ask_texts(
        "Is one of", common_values(session.data, name), key=f"values {name}", hint=hint
    )
    if addresses and any("/" in value for value in typed):
        return Filter(name, networks=typed)
    if not is_numeric(column):
        return Filter(name, typed)
    # As text, since a number box holds a float, which cannot tell long ids apart.
    ends = [
        place.text_input(word, key=f"{word} {name}", live=True).strip()
        for place, word in zip(st.columns(2), ("At least", "At most"), strict=True)
    ]
    low, high = (read_number(end, name) if end else None for end in ends)
    return Filter(name, typed, low, high)
