"""Whether the review made for a better classifier."""

import streamlit as st

from ncrt_core.experiments.benefit import Benefit, measure_benefit, obstacle
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import latest_spot_check
from pages.common.text import Tone, show_text


def show_benefit(session: Session) -> None:
    st.subheader("Did it help?", anchor=False)
    st.caption(
        "One classifier is trained on the labels before review and on those after, then scored on "
        "the rows of your spot check. Neither training sees those rows or their twins."
    )
    check = latest_spot_check(session)
    if reason := obstacle(session, check):
        show_text(reason, "info")
        return
    assert check is not None
    key = f"benefit {check.id} {session.history.last_number} {hash(session.options)}"
    if key in st.session_state:
        _show(st.session_state[key])
    elif st.button("Train and compare"):
        with st.spinner("Training twice…"):
            st.session_state[key] = measure_benefit(session, check)
        st.rerun()


def _show(benefit: Benefit) -> None:
    figures = (
        ("Accuracy before", benefit.before, "{:.1f}", "%"),
        ("Accuracy after", benefit.after, "{:.1f}", "%"),
        ("Change", benefit.gain, "{:+.1f}", " pts"),
    )
    for column, (name, share, form, unit) in zip(st.columns(3), figures, strict=True):
        value, low, high = (form.format(100 * x) for x in (share.value, share.low, share.high))
        column.metric(name, value + unit, f"{low} to {high}", "off", delta_arrow="off")
    tone: Tone = "good" if benefit.gain.low > 0 else "warning" if benefit.gain.high < 0 else "info"
    show_text(benefit.verdict, tone)
    st.caption(f"With 95% intervals, from {benefit.checked:,} checked rows.")
