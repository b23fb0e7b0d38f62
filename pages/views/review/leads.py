"""Labels by host, hour and other context."""

import msgspec
import streamlit as st

from ncrt_core.review.leads import Lead, find_leads, lead_angles
from ncrt_core.schema.filters import Filter
from ncrt_core.session.selection import by_column, by_label
from ncrt_core.session.session import Session
from ncrt_core.wording import counted, listed
from pages.common.tab import select_only
from pages.components.mounting import mount

EVERYTHING = "every context column"


def show_leads(session: Session) -> None:
    angles = lead_angles(session.data)
    if not angles:
        st.write(
            "This table has no context columns, such as addresses or times, to count labels by."
        )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Labels by", width="content")
        by = st.selectbox(
            "Labels by", [EVERYTHING, *angles], label_visibility="collapsed", width=240
        )
        st.caption("Values that are nearly all one label come first. Leads change no score.")
    leads = find_leads(session.data, session.decided, angles if by == EVERYTHING else [by])

    def select(choice: list[object]) -> None:
        """By what was clicked and not by its place, since the list may have changed."""
        filters, labels = msgspec.convert(choice, tuple[list[Filter], tuple[str, ...]])
        select_only(session, *map(by_column, filters), *[by_label(labels)] * bool(labels))
        st.session_state["view"] = "Selection"

    mount("leads", [_line(lead) for lead in leads], choice=select)
    if held_out := int(session.data.held_out.sum()):
        st.caption(f"Not in these counts: {counted(held_out, 'held-out row')}.")


def _line(lead: Lead) -> dict[str, object]:
    return {
        "by": lead.by,
        "value": lead.value,
        "filters": lead.filters,
        "other_labels": list(lead.exceptions),
        "rows": lead.rows,
        "label": lead.label,
        "share": 1 - sum(lead.exceptions.values()) / lead.rows,
        "exceptions": listed([f"{count:,} {name}" for name, count in lead.exceptions.items()], 4),
    }
