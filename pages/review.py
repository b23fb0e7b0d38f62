"""Decide: row by row, a group at a time, or by selection and rule."""

import streamlit as st

from ncrt_core.methods.triage import Status
from ncrt_core.session.overlap_answers import can_settle, count_answers
from ncrt_core.session.selection import ByOverlap, selected
from ncrt_core.session.session import Desk
from pages.common.tab import open_current_desk, selection, show_heading
from pages.components.workbench import review_groups, review_rows
from pages.views.review.history import show_history
from pages.views.review.leads import show_leads
from pages.views.review.rules import show_rules
from pages.views.review.selection import show_selection
from pages.views.review.spot_check import show_spot_check
from pages.views.review.team import show_conflicts, watch_progress
from pages.views.shared.bulk import confirm
from pages.views.shared.filtering import filter_button, show_selection_bar
from pages.views.shared.overlap import show_settling
from pages.views.shared.scanning import require_scan, rescan_button

VIEWS = {
    "Rows": review_rows,
    "Groups": review_groups,
    "Selection": show_selection,
    "Leads": show_leads,
    "Rules": show_rules,
    "Spot check": show_spot_check,
    "Conflicts": show_conflicts,
    "History": show_history,
}
NARROWED = ("Rows", "Groups", "Selection")


def choose_view() -> str:
    """Kept in the address, so that a reload comes back to it."""
    state = st.session_state
    wanted = state.pop("next view", None) or state.get("view") or st.query_params.get("view")
    state["view"] = wanted if wanted in VIEWS else "Rows"
    st.segmented_control(
        "View", list(VIEWS), key="view", required=True, label_visibility="collapsed"
    )
    if st.query_params.get("view") != state["view"]:
        st.query_params["view"] = state["view"]
    return state["view"]


def accept_all_button(desk: Desk) -> None:
    steps = selection(desk)
    noisy = selected(desk, steps) & (desk.status == Status.NOISY) & desk.decided.undecided
    noisy &= ~desk.data.held_out
    if st.button(f"Accept all {noisy.sum():,} noisy…", disabled=not noisy.any(), key="accept all"):
        about = ", ".join(step.words for step in steps)
        confirm(desk, "accept all", about, lambda now: now.proposals(noisy))


desk = open_current_desk()
with st.container(key="notices_slot"):
    require_scan(desk)
with st.container(horizontal=True, vertical_alignment="center"):
    show_heading(desk)
    rescan_button(desk, primary=count_answers(desk).call_for_rescan)
    if st.button("Export", icon=":material/arrow_forward:", icon_position="right"):
        st.switch_page("pages/export.py")
with st.container(horizontal=True, vertical_alignment="center"):
    view = choose_view()
    st.space("stretch")
    if view in NARROWED:
        filter_button(desk)
        accept_all_button(desk)
with st.container(key="selection_slot"):
    if view in NARROWED:
        show_selection_bar(desk)
    if view == "Rows" and ByOverlap() in selection(desk) and can_settle(desk):
        show_settling(desk)
with st.container():
    VIEWS[view](desk)
watch_progress(desk)
