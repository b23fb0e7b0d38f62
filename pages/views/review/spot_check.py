"""When to stop: judging random rows, and what the answers say of the rest."""

import pandas as pd
import streamlit as st

from ncrt_core.review.spot_check import DEFAULT_SIZE, VOUCH_BELOW, Estimate
from ncrt_core.session import spot_checks
from ncrt_core.session.session import Session
from ncrt_core.wording import listed
from pages.common.tables import show_table
from pages.common.text import show_text
from pages.components.workbench import review_sample


def show_spot_check(session: Session) -> None:
    checks = spot_checks.list_spot_checks(session)
    if checks:
        _show_check(session, checks)
    else:
        st.write(
            "Is it good enough to stop? Judge some random rows from every class, with the scan's "
            "opinion hidden. Your answers give the error that remains, with a 95% interval."
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        size = st.number_input("Rows to check", 10, 5000, DEFAULT_SIZE, 50, width=160)
        words = "Draw a new sample" if checks else "Draw a sample"
        if st.button(words, type="secondary" if checks else "primary", key="draw"):
            st.session_state["spot check"] = spot_checks.start_spot_check(session, size)
            st.rerun()


def _show_check(session: Session, checks: list[spot_checks.SpotCheck]) -> None:
    """A tab stays with its sample, whatever others draw."""
    own = st.session_state.get("spot check")
    check = next((check for check in checks if check.id == own), checks[-1])
    st.session_state["spot check"] = check.id
    review_sample(session, check)
    if check.estimate:
        _show_estimate(check.estimate)
    if check.outdated:
        show_text("Labels have been decided since this draw. Draw anew to count them.", "warning")
    if len(checks) > 1:
        _list_checks(checks, check, spot_checks.latest_spot_check(session))


def _list_checks(
    checks: list[spot_checks.SpotCheck],
    shown: spot_checks.SpotCheck,
    reported: spot_checks.SpotCheck | None,
) -> None:
    for number, check in reversed(list(enumerate(checks, 1))):
        words = f"Sample {number}: {len(check.answers):,} of {len(check.sample.rows):,} answered"
        words += f" by {listed(check.analysts)}." if check.analysts else "."
        if check.estimate:
            words += f" {check.estimate.words}"
            words += " The report quotes this one." * bool(reported and reported.id == check.id)
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.button(
                "Shown above" if check is shown else "Show",
                key=f"show {check.id}",
                disabled=check is shown,
                on_click=st.session_state.update,
                args=({"spot check": check.id},),
                width=130,
            )
            show_text(words)


def _show_estimate(estimate: Estimate) -> None:
    show_text(estimate.words, "info")
    if doubted := estimate.cannot_vouch_for:
        show_text(
            f"It cannot vouch for {listed(doubted, 50)}: over {VOUCH_BELOW:.0%} of such a "
            "class could still be wrong.",
            "warning",
        )
    lines = [vars(check) | {"wrong at most": f"{check.at_most:.0%}"} for check in estimate.classes]
    show_table(pd.DataFrame(lines), {"label": "Class", "size": "Rows"})
