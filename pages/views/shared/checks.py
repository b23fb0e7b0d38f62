"""Saying which checks a scan did not run."""

import streamlit as st

from ncrt_core.findings.catalogue import checks_not_run
from ncrt_core.session.session import Session
from pages.common.text import show_text


def point_out_missing_checks(session: Session) -> None:
    if not session.result.has_verdicts:
        return
    if session.result.ranked_findings is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            show_text(
                "This scan did not look for findings. Your decisions outlive a new one.", "info"
            )
            st.button("Scan it again", on_click=session.rescan)
    elif sentence := checks_not_run(session.data):
        show_text(sentence, "quiet")
