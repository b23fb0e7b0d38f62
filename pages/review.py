"""Decide: a finding at a time, row by row, or by selection and rule."""

import streamlit as st

from ncrt_core.methods.triage import Status
from ncrt_core.session.bulk_actions import accept_noisy
from ncrt_core.session.conflicts import disputed_rows
from ncrt_core.session.overlap_answers import can_settle, count_answers
from ncrt_core.session.selection import BY_OVERLAP, selected
from ncrt_core.session.session import Session
from pages.common.tab import current_session, selection, show_heading
from pages.common.text import errors_shown
from pages.components.workbench import review_rows
from pages.views.review.findings import START, answer_card, show_findings
from pages.views.review.history import show_history
from pages.views.review.rules import show_rules
from pages.views.review.selection import show_selection
from pages.views.review.spot_check import show_spot_check
from pages.views.review.team import show_conflicts, watch_progress
from pages.views.shared.bulk import confirm
from pages.views.shared.filtering import filter_button, show_selection_bar
from pages.views.shared.overlap import show_settling
from pages.views.shared.scanning import require_scan, rescan_button

VIEWS = {
    "Findings": show_findings,
    "Rows": review_rows,
    "Selection": show_selection,
    "Rules": show_rules,
    "Spot check": show_spot_check,
    "Conflicts": show_conflicts,
    "History": show_history,
}
NARROWED = ("Findings", "Rows", "Selection")


def choose_view(session: Session, *, has_conflicts: bool) -> str:
    """Kept in the address, so that a reload comes back to it."""
    state = st.session_state
    wanted = state.pop("next view", None) or state.get("view") or st.query_params.get("view")
    last = f"last view of {session.scan.id}"
    usual = "Rows" if selection(session) else state.get(last, "Findings")
    view = state["view"] = wanted if wanted in VIEWS else usual
    state[last] = "Rows" if view == "Rows" else "Findings"
    offered = [name for name in VIEWS if name != "Conflicts" or has_conflicts or name == view]
    st.segmented_control("View", offered, key="view", required=True, label_visibility="collapsed")
    if st.query_params.get("view") != view:
        st.query_params["view"] = view
    if view != "Findings" and START in st.query_params:
        del st.query_params[START]
    return view


def accept_all_button(session: Session) -> None:
    steps = selection(session)
    among = selected(session, steps) & session.decided.undecided & ~session.data.held_out
    count = (among & (session.status == Status.NOISY)).sum()
    if st.button(f"Accept all {count:,} noisy…", disabled=not count, key="accept all"):
        confirm(session, accept_noisy(among, ", ".join(step.words for step in steps)))


session = current_session()
with st.container(key="notices_slot"):
    require_scan(session)
    with errors_shown():
        answer_card(session)
has_conflicts = bool(disputed_rows(session))
with st.container(horizontal=True, vertical_alignment="center"):
    show_heading(session)
    rescan_button(session, primary=count_answers(session).call_for_rescan)
    if st.button("Export", icon=":material/arrow_forward:", icon_position="right"):
        st.switch_page("pages/export.py")
with st.container(horizontal=True, vertical_alignment="center"):
    view = choose_view(session, has_conflicts=has_conflicts)
    st.space("stretch")
    if view in NARROWED:
        filter_button(session)
        accept_all_button(session)
with st.container(key="selection_slot"):
    if view in NARROWED:
        show_selection_bar(session)
    if view == "Rows" and BY_OVERLAP in selection(session) and can_settle(session):
        show_settling(session)
with st.container():
    VIEWS[view](session)
watch_progress(session, has_conflicts=has_conflicts)
