"""The selection that Explore and Review share, and the bar that shows it."""

import streamlit as st

from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.cells import counted, is_numeric
from ncrt_core.review.decisions import Kind
from ncrt_core.review.filters import Filter, column_times, common_values, holds_addresses
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.selection import (
    ByColumn,
    ByDecision,
    ByLabel,
    ByMeasure,
    ByStatus,
    Step,
    selected,
)
from pages.widgets.text import show_text

LABEL, STATUS, DECISION = "Label now", "Status of the row", "Decision on the row"
MEASURES = {
    "Suspicion of the label": "suspicion",
    "Neighbour disagreement": "entropy",
    "Support for the label": "support",
    "Confidence in the proposal": "confidence",
}


def selection(desk: Desk) -> tuple[Step, ...]:
    """A new scan starts with nothing selected, since most steps speak of one scan."""
    scan, steps = st.session_state.get("selection", (None, ()))
    return steps if scan == desk.scan.id else ()


def select_only(desk: Desk, *steps: Step) -> None:
    st.session_state["selection"] = desk.scan.id, tuple(dict.fromkeys(steps))


def narrow(desk: Desk, step: Step) -> None:
    select_only(desk, *selection(desk), step)


def show_selection_bar(desk: Desk) -> None:
    steps = selection(desk)
    if not steps:
        return
    key = f"steps {hash(steps)}"
    with st.container(horizontal=True, vertical_alignment="center", key="selection_bar"):
        st.markdown(
            f"**{counted(int(selected(desk, steps).sum()), 'row')} selected**", width="content"
        )
        places = list(range(len(steps)))
        st.multiselect(
            "Selected by",
            places,
            places,
            format_func=lambda place: f"{place + 1}. " * (len(steps) > 1) + steps[place].words,
            label_visibility="collapsed",
            select_all=False,
            key=key,
            on_change=lambda: select_only(desk, *(steps[p] for p in st.session_state[key])),
        )
        st.button("Clear selection", on_click=select_only, args=(desk,))


def filter_button(desk: Desk) -> None:
    if st.button(
        "Filter", icon=":material/filter_list:", help="Narrow the selection by any column."
    ):
        _filter_dialog(desk)


@st.dialog("Narrow the selection")
def _filter_dialog(desk: Desk) -> None:
    columns = [name for name in desk.data.table.frame if name != desk.data.label]
    by = st.selectbox("By", [LABEL, STATUS, DECISION, *MEASURES, *columns])
    step = _ask_step(desk, by)
    count = None
    if step:
        try:
            count = int(selected(desk, (*selection(desk), step)).sum())
        except InputError as error:
            show_text(str(error), "error")
        else:
            show_text(f"That leaves {counted(count, 'row')}.", "quiet")
    # Never disabled, since a value that is still being typed arrives with the click.
    if st.button("Apply filter", type="primary") and step and count is not None:
        narrow(desk, step)
        st.rerun()


def _ask_step(desk: Desk, by: str) -> Step | None:
    if by == LABEL:
        labels = st.multiselect("Is one of", [*desk.decided.names, NO_LABEL], select_all=False)
        return ByLabel(tuple(labels)) if labels else None
    if by == STATUS:
        return ByStatus(st.selectbox("Is", Status, 1, lambda status: status.name.lower()))
    if by == DECISION:
        kinds = [kind for kind in Kind if kind != Kind.NOTE]
        return ByDecision(st.selectbox("Is", kinds, format_func=lambda kind: kind.word))
    if by in MEASURES:
        return ByMeasure(MEASURES[by], *st.slider("Between", 0.0, 1.0, (0.5, 1.0)))
    condition = _ask_filter(desk, by)
    return None if condition == Filter(by) else ByColumn(condition)


def _ask_filter(desk: Desk, name: str) -> Filter:
    column = desk.data.table.frame[name]
    if times := column_times(desk.data, name):
        style = "%Y-%m-%d %H:%M" if times.dated else "%H:%M"
        ends = [f"{end:{style}}" for end in (times.values.min(), times.values.max())]
        start, end = (
            place.text_input(word, placeholder=example, key=f"{word} {name}").strip() or None
            for place, word, example in zip(st.columns(2), ("From", "To"), ends, strict=True)
        )
        st.caption("A time alone, such as 14:00, means that time on every day.")
        return Filter(name, start=start, end=end)
    addresses = holds_addresses(column)
    typed = st.multiselect(
        "Is one of",
        common_values(desk.data, name),
        placeholder="Pick, or type an address or a block such as 10.0.0.0/8"
        if addresses
        else "Pick or type values",
        accept_new_options=True,
        select_all=False,
        key=f"values {name}",
    )
    if addresses and any("/" in value for value in typed):
        return Filter(name, networks=tuple(typed))
    if not is_numeric(column):
        return Filter(name, tuple(typed))
    low, high = (
        place.number_input(word, value=None, format="%g", key=f"{word} {name}")
        for place, word in zip(st.columns(2), ("At least", "At most"), strict=True)
    )
    return Filter(name, tuple(typed), low, high)
