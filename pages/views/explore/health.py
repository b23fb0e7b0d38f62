"""The table's health: how many labels of each class are wrong, and how they went wrong."""

import pandas as pd
import streamlit as st

from ncrt_core.review.health import assess, class_health
from ncrt_core.session.session import Session
from pages.common.tables import show_table
from pages.common.text import show_text
from pages.views.shared.transitions import show_transitions


def show_health(session: Session) -> None:
    classes = class_health(session.result, session.status)
    if classes.empty:
        return
    health = assess(session.result)
    st.subheader("Health by class", anchor=False)
    rows = "Training rows" if session.data.held_out.any() else "All rows"
    st.caption(f"{rows}, before any decision. The class with most wrong labels comes first.")
    if health.confusions.empty:
        _class_table(classes)
    else:
        table, matrix = st.columns([4, 3])
        with table:
            _class_table(classes)
        with matrix:
            show_transitions(health.confusions, "Estimated true class")
            st.caption("This matrix holds only the scattered errors, and not the other findings.")
    doubts = list(health.doubts)
    if session.scan.settings.config.method != "combined":
        doubts.append("This method's confidence is not a probability, so the estimate is rough.")
    if doubts:
        show_text(" ".join(["Do not rely on this estimate alone.", *doubts]), "warning")


def _class_table(classes: pd.DataFrame) -> None:
    bar = st.column_config.ProgressColumn("Share", format="%.1f%%", max_value=100, color="#e4611a")
    titles = {"class": "Labelled", "wrong": "Estimated wrong", "share": bar}
    show_table(classes.assign(share=100 * classes["share"]), titles)
