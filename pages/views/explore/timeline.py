"""The timeline, and what can be done with the rows that are selected on it."""

import streamlit as st

from ncrt_core.session.selection import selected
from ncrt_core.session.session import Session
from ncrt_core.session.views.timeline import has_timeline
from pages.common.tab import select_only, selection
from pages.common.text import flash
from pages.components.timeline import show_lanes
from pages.views.review.rule_form import new_rule


def show_timeline(session: Session) -> None:
    if st.session_state.get("next view") == "Rules":
        # The rule form has just saved. Its own message was shown on this page, which now goes.
        flash("The rule is saved. It changes nothing until you apply it.")
        st.switch_page("pages/review.py")
    if not has_timeline(session.data, session.decided):
        return
    steps = selection(session)
    is_empty = not steps or not selected(session, steps).any()
    with st.container(key="timeline_slot", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Timeline", anchor=False)
            st.button("Select nothing", on_click=select_only, args=(session,), disabled=not steps)
            if st.button("Decide these rows", disabled=is_empty):
                st.switch_page("pages/review.py", query_params={"view": "Selection"})
            making = st.button("Make a rule…", disabled=is_empty, key="timeline rule")
        show_lanes(session)
    if making:
        new_rule(session, "")
