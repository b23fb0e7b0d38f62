"""Every action, the means to undo any one, and a colleague's decisions."""

from dataclasses import replace

import streamlit as st

from ncrt_core.errors import explain
from ncrt_core.review.history import REDO, UNDO
from ncrt_core.session.bulk_actions import ConcurrentChange
from ncrt_core.session.export.change_log import read_change_log
from ncrt_core.session.session import Session
from ncrt_core.session.views.history import history_lines
from ncrt_core.wording import counted, listed
from pages.common.tables import show_table
from pages.common.text import errors_shown, flash, show_text
from pages.components.mounting import mount
from pages.views.review.team import show_identity

PAGE = 100


def show_history(session: Session) -> None:
    actions = session.history.actions[::-1]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption("The latest first. Undo adds an entry; nothing is ever erased.")
        pages = -(-len(actions) // PAGE)
        page = st.pagination(pages) if pages > 1 else 1
        show_identity(session)
        if st.button("Import a change log…"):
            _import_log(session)
    if not actions:
        st.write("Nothing has been decided yet.")
        return

    def take_back(line: dict[str, str]) -> None:
        session.reverse(REDO if line["undone"] else UNDO, line["id"])

    lines = history_lines(session, actions[(page - 1) * PAGE : page * PAGE])
    mount("history", lines, reverse=take_back)


@st.dialog("Import a change log", width="medium")
@errors_shown()
def _import_log(session: Session) -> None:
    upload = st.file_uploader("A change log from the Export page, about any of these files")
    if upload is None:
        return
    log = read_change_log(session, upload.getvalue(), upload.name)
    summary, override = st.container(), False
    if not log.conflicts.empty:
        show_text(f"You decided {counted(len(log.conflicts), 'row')} differently.", "warning")
        show_table(log.conflicts)
        override = st.checkbox("Take their decision on those rows too")
    plan = log.plan(session, override=override)
    with summary:
        show_text(
            f"From {listed(log.authors)}: {plan.rows:,} to import, {log.agreed:,} that you "
            f"decided the same way, {log.elsewhere:,} about other files or rows that are not read."
        )
        for caution in replace(plan, already_decided=0).cautions:
            show_text(caution, "warning")
        if not plan.changes.empty:
            show_table(plan.changes)
    if st.button(
        f"Import {counted(plan.rows, 'decision')}", type="primary", disabled=not plan.rows
    ):
        try:
            log.batch(session, override=override).record()
        except ConcurrentChange as error:
            show_text(f"{explain(error)} Close this and import the log again.", "error")
            return
        flash(f"Imported {counted(plan.rows, 'decision')}, as one step for each author.")
        st.rerun()
