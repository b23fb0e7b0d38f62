"""When to stop: judging random rows, and what the answers say of the rest."""

import streamlit as st

from ncrt_core.review.cells import listed
from ncrt_core.review.spot_check import DEFAULT_SIZE, VOUCH_BELOW, Estimate
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.spot_checks import latest_spot_check, start_spot_check
from pages.widgets.text import show_text
from pages.widgets.workbench import review_sample


def show_spot_check(desk: Desk) -> None:
    check = latest_spot_check(desk)
    if check is None:
        st.write(
            "Is it good enough to stop? Judge some random rows from every class, with the scan's "
            "opinion hidden. Your answers give the error that remains, with a 95% interval."
        )
    else:
        review_sample(desk, check)
        if check.estimate:
            _show_estimate(check.estimate)
        if check.outdated:
            show_text(
                "Labels have been decided since this draw. Draw anew to count them.", "warning"
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = st.number_input("Rows to check", 10, 5000, DEFAULT_SIZE, 50, width=160)
        words = "Draw a new sample" if check else "Draw a sample"
        if st.button(words, type="secondary" if check else "primary"):
            start_spot_check(desk, size)
            st.rerun()


def _show_estimate(estimate: Estimate) -> None:
    show_text(estimate.words, "info")
    if doubted := estimate.cannot_vouch_for:
        show_text(
            f"It cannot vouch for {listed(doubted, 50)}: over {VOUCH_BELOW:.0%} of such a "
            "class could still be wrong.",
            "warning",
        )
    st.dataframe(
        [
            {
                "Class": check.label,
                "Rows": check.size,
                "Checked": check.checked,
                "Wrong": check.wrong,
                "Unsure": check.unsure,
                "Wrong at most": f"{check.at_most:.0%}",
            }
            for check in estimate.classes
        ],
        row_height=30,
    )
