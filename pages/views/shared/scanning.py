"""Starting a scan in the background, and watching it."""

from dataclasses import replace

import streamlit as st

from ncrt_core.methods.catalogue import METHODS
from ncrt_core.session.session import Session
from ncrt_core.workspace.jobs import CANCELLED, FAILED, RUNNING, Job, cancel_job, latest_job
from pages.common.tab import NothingToShow, show_heading, workspace
from pages.common.text import show_text
from pages.components.watching import rerun_when, show_live
from pages.server.watching import Line

RESCAN = "Rescan with my decisions"


def show_scan_progress(session: Session, then: str | None = None) -> bool:
    """Whether a scan is under way. When it ends, the tab goes to the page `then`."""
    job = session.scan_job
    if job is None:
        return False
    # A button's key is in the state only if the last run drew it, so this page saw the scan run.
    key = f"cancel {job.id} {then}"
    if job.state == RUNNING:
        show_job(job, "Scanning", "Cancel", key)
    elif job.state == FAILED:
        show_text(f"The last scan failed. {job.error}", "error")
    elif job.state == CANCELLED and key in st.session_state:
        show_text("The scan was cancelled.", "info")
    elif then and key in st.session_state:
        st.switch_page(then)
    return job.state == RUNNING


def show_job(job: Job, name: str, stop: str, key: str) -> None:
    """Its progress, and a button with that key. The page runs again when it ends."""

    def look() -> Line:
        now = latest_job(workspace(), job.kind, job.subject) or replace(job, state=CANCELLED)
        ended = (now.id, now.state) != (job.id, RUNNING)
        return Line(f"{name}: {now.stage}…", share=min(now.share, 1.0), outdated=ended)

    with st.container(border=True, gap="xsmall"):
        show_live(job.id, look)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("You can reload or close this tab.")
            st.button(stop, key=key, on_click=cancel_job, args=(workspace(), job))


def require_scan(session: Session) -> None:
    """Ends the page, saying why, unless there is a finished scan to show."""
    job = session.scan_job
    if job and job.state == RUNNING:
        show_heading(session)
        show_scan_progress(session)
        st.caption("The result will show here when the scan ends.")
        raise NothingToShow
    if session.latest_scan is None:
        scans = len(session.scans)
        if scans and session.refreshed().latest_scan:
            st.rerun()  # it ended after the session was opened
        # Another tab, a command or a notebook may scan it.
        rerun_when(lambda: session.scan_job != job or len(session.scans) != scans)
        show_heading(session)
        show_scan_progress(session)
        _offer_scan(session)
        raise NothingToShow
    show_scan_progress(session)


def _offer_scan(session: Session) -> None:
    if why := session.why_outdated:
        show_text(f"{why} Your decisions are kept.", "info")
        st.button("Scan it again", type="primary", on_click=session.rescan)
    else:
        does = (
            "finds its suspect labels" if session.data.has_classes else "maps and groups its rows"
        )
        st.write(f"This table has not been scanned yet. A scan {does}.")
        st.button("Scan it now", type="primary", on_click=session.start_scan)


def rerun_button(session: Session) -> None:
    if METHODS[session.scan.settings.config.method].uses_thresholds and st.button(
        "Rerun with these thresholds",
        help="The sliders only sort the rows again. This repeats the method's own steps with them.",
    ):
        session.rescan(session.scan.thresholds)
        st.rerun()


def rescan_button(session: Session, *, primary: bool) -> None:
    if st.button(
        RESCAN,
        type="primary" if primary else "secondary",
        key="rescan",
        help="Takes the rows that you decided as certain, which brings up others like them.",
        disabled=not session.decided.certain.any(),
    ):
        session.rescan(with_decisions=True)
        st.rerun()
