"""The selected rows as a table, and what can be done with them all."""

from typing import Literal

import numpy as np
import streamlit as st

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.io.sheets import write_sheet
from ncrt_core.review.decisions import Kind
from ncrt_core.session.bulk_actions import decide_rows
from ncrt_core.session.selection import selected
from ncrt_core.session.session import Session
from ncrt_core.session.views.listing import list_rows, listing_columns, sort_rows
from ncrt_core.wording import counted
from pages.common.tab import selection
from pages.common.typed import ask_text
from pages.components.downloads import download_button
from pages.views.review.rule_form import new_rule
from pages.views.shared.bulk import confirm

PAGE = 500
ACTIONS = {
    Kind.RELABEL: "Relabel them as…",
    Kind.ACCEPT: "Accept their proposals",
    Kind.KEEP: "Keep their labels",
    Kind.UNSURE: "Mark them unsure",
    Kind.DROP: "Drop them",
    Kind.NOTE: "Only add a note",
}


def show_selection(session: Session) -> None:
    mask = selected(session, selection(session))
    rows: IntVector = np.flatnonzero(mask)
    if selection(session):
        _decide_all(session, mask)
    else:
        st.caption("All rows. To select some, use Filter, or the map or timeline on Explore.")
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        names = list(listing_columns(session))
        st.markdown("Sort all by", width="content")
        by = st.selectbox(
            "Sort by", names, names.index("suspicion"), label_visibility="collapsed", width=220
        )
        rows = sort_rows(session, rows, by, descending=st.toggle("Descending", value=True))
        pages = -(-len(rows) // PAGE)
        page = st.pagination(pages, key=f"page {len(rows)} {by}") if pages > 1 else 1
        st.space("stretch")
        download_button(
            f"Download {counted(len(rows), 'row')}",
            "selection.csv",
            lambda path: write_sheet(list_rows(session, rows), path),
        )
    with table:
        show_rows(session, rows[(page - 1) * PAGE : page * PAGE], height=370)


def show_rows(session: Session, rows: IntVector, height: int | Literal["auto"] = "auto") -> None:
    shown = list_rows(session, rows)
    # Streamlit sizes a column for its usual cell, and would cut a rare class or a note short.
    config = {
        name: st.column_config.Column(width=20 + 7 * min(max(map(len, [name, *shown[name]])), 60))
        for name in ("label now", "proposed", "note")
    }
    st.dataframe(shown, hide_index=True, row_height=30, height=height, column_config=config)


def _decide_all(session: Session, mask: BoolVector) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox("Decision", ACTIONS, format_func=ACTIONS.__getitem__, width=200)
        label = ""
        if kind == Kind.RELABEL:
            with st.container(width=400):
                label = ask_text("New label", session.decided.names, key="new label")

        # Enabled with no label, since one that is still being typed arrives with the click.
        if st.button("See the effect…", type="primary", disabled=not mask.any()):
            about = ", ".join(step.words for step in selection(session))
            confirm(session, decide_rows(mask, kind, label, about))
        if st.button("Make a rule…", disabled=not mask.any()):
            new_rule(session, label)
