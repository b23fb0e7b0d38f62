"""Every action, the means to undo any one, and a colleague's decisions."""

from dataclasses import replace

import streamlit as st

from ncrt_core.errors import InputError, explain
from ncrt_core.review.history import BULK_IMPORT, IMPORT, REDO, UNDO, Action, Analyst, action_words
from ncrt_core.session.export.change_log import read_change_log
from ncrt_core.session.session import Desk, Overtaken
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.action_log import reverse
from ncrt_core.workspace.scans import list_scans
from pages.common.text import flash, show_text
from pages.components.mounting import mount
from pages.views.review.team import show_identity
from pages.views.shared.bulk import show_changes

PAGE = 100


def show_history(desk: Desk) -> None:
    actions = desk.history.actions[::-1]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption("The latest first. Undo adds an entry; nothing is ever erased.")
        pages = -(-len(actions) // PAGE)
        page = st.pagination(pages) if pages > 1 else 1
        show_identity(desk)
        if st.button("Import a change log…"):
            _import_log(desk)
    if not actions:
        st.write("Nothing has been decided yet.")
        return
    methods = {s.id: s.settings.recipe.method for s in list_scans(desk.workspace, desk.dataset)}
    spared = desk.history.spared()
    lines = [
        _line(action, methods, desk.analyst, spared.get(action.number, 0))
        for action in actions[(page - 1) * PAGE : page * PAGE]
    ]

    def take_back(line: dict[str, str]) -> None:
        reverse(desk.workspace, desk.act(REDO if line["undone"] else UNDO), line["id"])

    mount("history", lines, reverse=take_back)


def _line(
    action: Action, methods: dict[str, str], analyst: Analyst, spared: int
) -> dict[str, object]:
    act, scan = action.act, ""
    if act.scan and (limits := act.thresholds):
        scan = (
            f"{methods.get(act.scan, 'scan')} {act.scan[:6]}, θh {limits.max_entropy:g}, "
            f"θp {limits.min_support:g}, d {100 * limits.min_confidence:g}%"
        )
    notes = dict.fromkeys(decision.note for decision in action.decisions if decision.note)
    what = f"{act.how} of #{action.target}" if action.target else "no row of this table"
    what = action_words(action) if action.decisions else what
    return {
        "number": action.number,
        "id": act.id,
        "at": act.at,
        "who": act.who + " (you)" * (act.is_by(analyst) and act.how not in (IMPORT, BULK_IMPORT)),
        "how": act.how,
        "what": what + f"; not applied to {counted(spared, 'held-out row')}" * bool(spared),
        "about": act.about,
        "note": listed(list(notes), 3),
        "scan": scan,
        "reversible": bool(action.decisions),
        "undone": action.undone,
    }


@st.dialog("Import a change log", width="medium")
def _import_log(desk: Desk) -> None:
    upload = st.file_uploader("A change log from the Export page, about any of these files")
    if upload is None:
        return
    try:
        arrival = read_change_log(desk, upload.getvalue(), upload.name)
    except InputError as error:
        show_text(explain(error), "error")
        return
    summary, override = st.container(), False
    if not arrival.conflicts.empty:
        show_text(f"You decided {counted(len(arrival.conflicts), 'row')} differently.", "warning")
        st.dataframe(arrival.conflicts, hide_index=True, row_height=30)
        override = st.checkbox("Take their decision on those rows too")
    plan = arrival.plan(desk, override=override)
    with summary:
        show_text(
            f"From {listed(arrival.authors)}: {plan.rows:,} to import, {arrival.agreed:,} that you "
            f"decided the same way, {arrival.elsewhere:,} about other files or hidden sheets."
        )
        for caution in replace(plan, already_decided=0).cautions:
            show_text(caution, "warning")
        if not plan.changes.empty:
            show_changes(plan.changes)
    if st.button(
        f"Import {counted(plan.rows, 'decision')}", type="primary", disabled=not plan.rows
    ):
        try:
            desk.apply(arrival.steps(desk, override=override))
        except Overtaken as error:
            show_text(f"{explain(error)} Close this and import the log again.", "error")
            return
        flash(f"Imported {counted(plan.rows, 'decision')}, as one step for each author.")
        st.rerun()
