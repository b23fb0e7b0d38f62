"""The selected rows as a table, and what can be done with them all."""

from typing import Literal

import numpy as np
import streamlit as st

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.io.sheets import write_sheet
from ncrt_core.review.bulk import leaving
from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.schema.edits.relabelling import check_label
from ncrt_core.session.selection import proposes_change, selected
from ncrt_core.session.session import Desk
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


def show_selection(desk: Desk) -> None:
    mask = selected(desk, selection(desk))
    rows: IntVector = np.flatnonzero(mask)
    if selection(desk):
        _decide_all(desk, mask)
    else:
        st.caption("All rows. Use Filter, a lead, or the lasso on the Explore page to select some.")
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        names = list(listing_columns(desk))
        st.markdown("Sort all by", width="content")
        by = st.selectbox(
            "Sort by", names, names.index("suspicion"), label_visibility="collapsed", width=220
        )
        rows = sort_rows(desk, rows, by, descending=st.toggle("Descending", value=True))
        pages = -(-len(rows) // PAGE)
        page = st.pagination(pages, key=f"page {len(rows)} {by}") if pages > 1 else 1
        st.space("stretch")
        download_button(
            f"Download {counted(len(rows), 'row')}",
            "selection.csv",
            lambda path: write_sheet(list_rows(desk, rows), path),
        )
    with table:
        show_rows(desk, rows[(page - 1) * PAGE : page * PAGE], height=370)


def show_rows(desk: Desk, rows: IntVector, height: int | Literal["auto"] = "auto") -> None:
    shown = list_rows(desk, rows)
    # Streamlit sizes a column for its usual cell, and would cut a rare class or a note short.
    config = {
        name: st.column_config.Column(width=20 + 7 * min(max(map(len, [name, *shown[name]])), 60))
        for name in ("label now", "proposed", "note")
    }
    st.dataframe(shown, hide_index=True, row_height=30, height=height, column_config=config)


def _decide_all(desk: Desk, mask: BoolVector) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(
            "Decision",
            ACTIONS,
            format_func=ACTIONS.__getitem__,
            width=200,
        )
        label = ""
        if kind == Kind.RELABEL:
            with st.container(width=400):
                label = ask_text("New label", desk.decided.names, key="new label")

        def wanted(now: Desk) -> list[Decision]:
            if kind == Kind.ACCEPT:
                return now.proposals(mask & proposes_change(now))
            if kind == Kind.RELABEL:
                return [Decision(np.flatnonzero(mask), kind, check_label(now.data, label))]
            return leaving(np.flatnonzero(mask), kind, now.decided)

        # Enabled with no label, since one that is still being typed arrives with the click.
        if st.button("See the effect…", type="primary", disabled=not mask.any()):
            about = ", ".join(step.words for step in selection(desk))
            confirm(desk, "selection", about, wanted)
        if st.button("Make a rule…", disabled=not mask.any()):
            new_rule(desk, mask, label)
