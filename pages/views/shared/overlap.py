"""Classes that the columns cannot tell apart, and the steps by which an analyst settles it."""

import streamlit as st

from ncrt_core.pipeline.overlap import ENOUGH_ANSWERS, how_to_settle
from ncrt_core.session.overlap_answers import can_settle, count_answers
from ncrt_core.session.selection import BY_OVERLAP
from ncrt_core.session.session import Session
from pages.common.tab import narrow, select_only
from pages.common.text import show_text
from pages.views.shared.scanning import RESCAN, rescan_button


def point_out_overlap(session: Session) -> None:
    sentence = session.result.overlap
    if sentence is None:
        return
    answers = count_answers(session)
    if not can_settle(session):
        advice = "This method may overrule others of those labels, though they are right."
    elif answers.call_for_rescan:
        advice = f"{answers.rows:,} of them are decided, which a rescan can learn from."
    elif answers.rows >= ENOUGH_ANSWERS:
        advice = f"That still holds with {answers.rows:,} of them decided."
    else:
        advice = how_to_settle("rescan")
    with st.container(horizontal=True, vertical_alignment="center", key="overlap"):
        show_text(f"{sentence} {advice}", "info")
        st.button("Select those rows", on_click=narrow, args=(session, BY_OVERLAP))
        if answers.call_for_rescan:
            rescan_button(session, primary=True)
        elif can_settle(session) and st.button("Decide some of them"):
            select_only(session, BY_OVERLAP)
            st.session_state["next view"] = "Rows"
            st.switch_page("pages/review.py")


def show_settling(session: Session) -> None:
    """One line, whatever the count, so that the card under it stays put."""
    answers = count_answers(session)
    if answers.call_for_rescan:
        show_text(f'{answers.rows:,} decided: that is enough. Choose "{RESCAN}".', "good")
    else:
        wanted = max(ENOUGH_ANSWERS, answers.rows)
        show_text(
            f"{answers.rows:,} of about {wanted:,} decided. Press L where the label is wrong and K "
            f'where it is right, then choose "{RESCAN}".',
            "info",
        )
