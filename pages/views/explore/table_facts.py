"""Faults of the table that change no label: a line each, with its remedy."""

import numpy as np
import streamlit as st

from ncrt_core.review.decisions import Kind
from ncrt_core.review.table_facts.checks import table_facts
from ncrt_core.review.table_facts.fact import (
    DropRows,
    ExportWith,
    IgnoreColumns,
    Remedy,
    SeeRows,
    TableFact,
)
from ncrt_core.session.bulk_actions import decide_rows
from ncrt_core.session.opening import current_options
from ncrt_core.session.selection import by_rows
from ncrt_core.session.session import Session
from pages.common.tab import select_only
from pages.common.tables import show_table
from pages.common.text import errors_shown, show_text
from pages.views.export.options import switch_on
from pages.views.shared.bulk import confirm

EXPORT_WORDS = {"distinct": "Leave the repeats out", "drop_twins": "Leave the twins out"}


def show_table_facts(session: Session) -> None:
    st.subheader("About the table", anchor=False)
    with st.spinner("Checking the table…"):
        facts = table_facts(session.result)
    if not facts:
        st.caption("No repeats to speak of, impossible values or columns that give a class away.")
    for fact in facts:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_text(fact.sentence, "info")
            for place, remedy in enumerate(fact.remedies):
                _offer(session, remedy, key=f"remedy {fact.kind} {place}")
            with st.popover("Details"), st.container(width=720):
                _show_details(session, fact)


def _show_details(session: Session, fact: TableFact) -> None:
    show_text(fact.advice)
    if not fact.line_rows:
        show_table(fact.details)
        return
    st.caption("Tick a line to see its rows.")
    key = f"details {fact.kind} {session.scan.id}"
    show_table(fact.details, key=key, on_select="rerun", selection_mode="single-row")
    for place in st.session_state[key]["selection"]["rows"]:
        _see(session, fact.line_rows[place])


def _offer(session: Session, remedy: Remedy, key: str) -> None:
    """A button's label is Markdown, so none names a column or a class."""
    match remedy:
        case SeeRows() if st.button("See the rows", key=key):
            _see(session, remedy)
        case DropRows(about, rows) if st.button("Drop them…", key=key):
            mask = np.zeros_like(session.data.held_out)
            mask[rows] = True
            confirm(session, decide_rows(mask, Kind.DROP, "", about))
        case ExportWith(option) if st.button(
            EXPORT_WORDS[option], key=key, help="Goes to Export, with that option ticked."
        ):
            switch_on(session, option)
            st.switch_page("pages/export.py")
        case IgnoreColumns(columns) if st.button("Ignore columns…", key=key):
            _ask_to_ignore(session, columns)


def _see(session: Session, remedy: SeeRows) -> None:
    select_only(session, by_rows(remedy.about, remedy.rows))
    st.session_state["next view"] = "Selection"
    st.switch_page("pages/review.py")


@st.dialog("Ignore columns", width="medium")
@errors_shown()
def _ask_to_ignore(session: Session, columns: tuple[str, ...]) -> None:
    chosen = st.multiselect("Columns", session.data.feature_names, default=columns)
    st.write(
        "They become context: still shown and exported, but no longer evidence. That takes a new "
        "scan, and your decisions are kept. To take it back, use Context on the Data page."
    )
    if st.button("Ignore them and scan again", type="primary", disabled=not chosen):
        options = current_options(session.workspace, session.dataset).updated(ignore=chosen)
        session.reopened(options, session.dataset.noise).rescan()
        st.rerun()
