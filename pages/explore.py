"""See what is wrong with the labels, and set the thresholds."""

import streamlit as st

from ncrt_core.review.health import looks_like
from ncrt_core.session.selection import BY_UNLIKE, by_pair, training_status
from ncrt_core.session.session import Session
from ncrt_core.wording import counted
from pages.common.tab import current_session, narrow, select_only, selection, show_heading
from pages.common.text import show_text
from pages.components.explorer import show_explorer
from pages.components.mounting import mount
from pages.views.explore.agreement import show_agreement
from pages.views.explore.health import show_health
from pages.views.explore.table_facts import show_table_facts
from pages.views.explore.timeline import show_timeline
from pages.views.review.findings import START
from pages.views.shared.checks import point_out_missing_checks
from pages.views.shared.filtering import filter_button, show_selection_bar
from pages.views.shared.overlap import point_out_overlap
from pages.views.shared.scanning import require_scan, rerun_button


def show_pairs(session: Session) -> None:
    st.subheader("Labelled X, looks like Y", anchor=False)
    counts = looks_like(session.result, training_status(session))
    if counts.empty:
        st.caption("At these thresholds, no doubted row looks like another class.")
        return
    st.caption(
        "Noisy rows, and hard ones outside the strong findings. Click a count to select them."
    )
    mount("matrix", counts.to_dict("split"), pair=lambda pair: narrow(session, by_pair(*pair)))


def point_out_no_labels(session: Session) -> None:
    if not session.result.has_verdicts:
        show_text(
            "There are too few labels to judge. Select rows, or take a group in Review, and label "
            "them. With two classes, “Rescan with my decisions” proposes labels for the rest.",
            "info",
        )


def point_out_unlike(session: Session) -> None:
    if session.result.unlike is None:
        return
    count = int(session.result.unlike.sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(
            f"Judged against a reviewed table. Unlike anything in it: {counted(count, 'row')}.",
            "info",
        )
        st.button("Select them", on_click=narrow, args=(session, BY_UNLIKE), disabled=not count)


session = current_session()
with st.container(key="notices_slot"):
    require_scan(session)
if (number := st.session_state.pop("review finding", None)) is not None:
    select_only(session)
    st.switch_page("pages/review.py", query_params={"view": "Findings", START: str(number)})
with st.container(horizontal=True, vertical_alignment="center"):
    show_heading(session)
    rerun_button(session)
    filter_button(session)
    if selection(session) and st.button("Inspect or decide the selection"):
        st.switch_page("pages/review.py", query_params={"view": "Selection"})
    if st.button("Review the selection" if selection(session) else "Review", type="primary"):
        st.switch_page("pages/review.py")
with st.container(key="selection_slot"):
    if session.result.has_verdicts:
        show_text(session.headline, "headline")
    point_out_no_labels(session)
    point_out_unlike(session)
    point_out_overlap(session)
    show_selection_bar(session)
with st.container():
    show_explorer(session)
    point_out_missing_checks(session)
show_agreement(session)
show_timeline(session)
if session.result.has_verdicts:
    show_pairs(session)
    show_health(session)
show_table_facts(session)
