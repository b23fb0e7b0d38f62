"""Whether the review made for a better classifier."""

import streamlit as st

from ncrt_core.session.benefit.answer import Answer, did_it_help
from ncrt_core.session.benefit.by_class import has_changes
from ncrt_core.session.benefit.by_spot_check import Benefit, Share
from ncrt_core.session.export.plan import ExportPlan
from pages.common.tables import show_table
from pages.common.text import Tone, show_text


def show_benefit(plan: ExportPlan) -> None:
    session = plan.session
    st.subheader("Did it help?", anchor=False)
    if not has_changes(plan):
        st.caption("Once labels have changed, a classifier can be trained before and after.")
        return
    state = session.dataset.id, session.history.last_number, session.options, plan.rows, plan.extras
    made_for, answer = st.session_state.get("benefit", (None, None))
    if made_for == state:
        _show(answer)
        return
    st.caption("One classifier is trained on the labels before review, and on those after.")
    if st.button("Train and compare"):
        with st.spinner("Training…"):
            st.session_state["benefit"] = state, did_it_help(plan)
        st.rerun()


def _tone(gain: Share) -> Tone:
    return "good" if gain.low > 0 else "warning" if gain.high < 0 else "info"


def _show(answer: Answer) -> None:
    if answer.on_spot_check:
        _show_spot_check(answer.on_spot_check)
    if comparison := answer.by_class:
        show_text(comparison.verdict, _tone(comparison.gain))
        show_table(comparison.as_text)
        show_text(f"{comparison.basis} {comparison.limits}", "quiet")
    for obstacle in answer.obstacles:
        show_text(obstacle, "quiet")


def _show_spot_check(benefit: Benefit) -> None:
    figures = (
        ("Accuracy before", benefit.before, "{:.1f}", "%"),
        ("Accuracy after", benefit.after, "{:.1f}", "%"),
        ("Change", benefit.gain, "{:+.1f}", " pts"),
    )
    for column, (name, share, form, unit) in zip(st.columns(3), figures, strict=True):
        value, low, high = (form.format(100 * x) for x in (share.value, share.low, share.high))
        column.metric(name, value + unit, f"{low} to {high}", "off", delta_arrow="off")
    show_text(benefit.verdict, _tone(benefit.gain))
    st.caption(f"With 95% intervals, from the {benefit.checked:,} rows of your spot check.")
