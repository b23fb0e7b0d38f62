"""See how bad the labels are, and set the thresholds."""

import streamlit as st

from ncrt_core.review.health import looks_like
from ncrt_core.session.selection import ByPair, ByUnlike, training_status
from ncrt_core.session.session import Desk
from ncrt_core.wording import counted
from pages.common.tab import narrow, open_current_desk, selection, show_heading
from pages.common.text import show_text
from pages.components.explorer import show_explorer
from pages.components.mounting import mount
from pages.views.explore.health import show_health
from pages.views.shared.filtering import filter_button, show_selection_bar
from pages.views.shared.overlap import point_out_overlap
from pages.views.shared.scanning import require_scan, rerun_button


def show_pairs(desk: Desk) -> None:
    st.subheader("Labelled X, looks like Y", anchor=False)
    counts = looks_like(desk.findings, training_status(desk))
    if counts.empty:
        st.caption("At these thresholds, no doubted row looks like another class.")
        return
    st.caption("Noisy and hard rows at the present thresholds. Click a count to select its rows.")
    mount("matrix", counts.to_dict("split"), pair=lambda pair: narrow(desk, ByPair(*pair)))


def point_out_unlike(desk: Desk) -> None:
    if desk.findings.unlike is None:
        return
    count = int(desk.findings.unlike.sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(
            f"Judged against a reviewed table. Unlike anything in it: {counted(count, 'row')}.",
            "info",
        )
        st.button("Select them", on_click=narrow, args=(desk, ByUnlike()), disabled=not count)


desk = open_current_desk()
with st.container(key="notices_slot"):
    require_scan(desk)
with st.container(horizontal=True, vertical_alignment="center"):
    show_heading(desk)
    rerun_button(desk)
    filter_button(desk)
    if selection(desk) and st.button("Inspect or decide the selection"):
        st.switch_page("pages/review.py", query_params={"view": "Selection"})
    if st.button("Review the selection" if selection(desk) else "Review", type="primary"):
        st.switch_page("pages/review.py")
with st.container(key="selection_slot"):
    point_out_unlike(desk)
    point_out_overlap(desk)
    show_selection_bar(desk)
with st.container():
    show_explorer(desk)
show_pairs(desk)
show_health(desk)
