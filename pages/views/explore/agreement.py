"""The three-way agreement of the label, the scan and a second opinion."""

import streamlit as st

from ncrt_core.review.agreement import agreement
from ncrt_core.session.selection import by_agreement
from ncrt_core.session.session import Session
from pages.common.tab import narrow
from pages.common.text import show_text


def show_agreement(session: Session) -> None:
    if not (found := agreement(session.result, session.scan.thresholds)):
        return
    st.subheader("The label, the scan and the second opinion", anchor=False)
    show_text(f"{found.words} Click a count to select its rows.", "quiet")
    counts = found.counts
    shown = counts if counts.iloc[-1] else counts.iloc[:-1]
    for column, (side, rows) in zip(st.columns(len(shown)), shown.items(), strict=True):
        column.button(
            f"**{rows:,}** ({rows / max(counts.sum(), 1):.1%})",
            key=f"agreement {side}",
            on_click=narrow,
            args=(session, by_agreement(side)),
            disabled=not rows,
            width="stretch",
        )
        column.caption(side, text_alignment="center")
