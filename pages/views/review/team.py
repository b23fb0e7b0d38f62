"""Working beside others: their progress as it happens, and the rows that you disagree on."""

import streamlit as st

from ncrt_core.identifiers import fingerprint
from ncrt_core.review.decisions import Kind
from ncrt_core.review.notes import notes_on
from ncrt_core.session.conflicts import Conflict, Side, disputed_rows, find_conflicts, settle
from ncrt_core.session.session import Session
from ncrt_core.wording import counted
from ncrt_core.workspace.analysts import set_name
from pages.common.text import flash, show_text
from pages.components.watching import show_live
from pages.server.sign_in import needs_sign_in, signed_in_as
from pages.server.watching import Line
from pages.views.review.selection import show_rows

PROGRESS_SECONDS = 2.0
CONFLICTS_SHOWN, ROWS_SHOWN = 10, 3


def watch_progress(session: Session, *, has_conflicts: bool) -> None:
    """Only this line is redrawn, until a first conflict calls for the view that lists it."""

    def look() -> Line:
        now = session.refreshed()
        theirs = sum(not action.act.is_by(now.analyst) for action in now.history.applied)
        words = [f"{counted(int((~now.decided.undecided).sum()), 'row')} decided"]
        words += [f"{counted(theirs, 'action')} by others"] * bool(theirs)
        if disputed := disputed_rows(now):
            words.append(f"{counted(disputed, 'row')} in conflict")
        is_first = bool(disputed) and not has_conflicts
        return Line(" · ".join(words), "warning" if disputed else "quiet", outdated=is_first)

    with st.container(key="progress"):
        show_live("progress", look, PROGRESS_SECONDS)


def show_identity(session: Session) -> None:
    if needs_sign_in():
        show_text(f"Signed in as {signed_in_as()}", "quiet")
        st.button("Sign out", on_click=st.logout)
        return
    st.text_input(
        "Your name in the history",
        session.analyst.name,
        max_chars=60,
        key="name",
        width=220,
        on_change=lambda: set_name(session.workspace, session.analyst, st.session_state["name"]),
    )


def show_conflicts(session: Session) -> None:
    conflicts = find_conflicts(session)
    if not conflicts:
        st.write("No conflicts. A row that two people decide differently will be listed here.")
        return
    st.caption(
        f"{counted(len(conflicts), 'conflict')}, the largest first. Until you settle one, the "
        "later decision stands."
    )
    for conflict in conflicts[:CONFLICTS_SHOWN]:
        with st.container(border=True):
            _show_conflict(session, conflict)


def _show_conflict(session: Session, conflict: Conflict) -> None:
    rows = conflict.rows
    st.markdown(f"**Row {rows[0]}**" if len(rows) == 1 else f"**{counted(len(rows), 'row')}**")
    for side in conflict.sides:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            # A callback holds the conflict that was on screen, even if it is gone by the click.
            key = fingerprint(conflict.numbers, rows[0], len(rows), side.action.number)
            st.button("Take this", key=key, on_click=_take, args=(session, conflict, side))
            show_text(_side_words(session, side) + " (stands now)" * (side is conflict.sides[-1]))
    sides = {side.action.act.id for side in conflict.sides}
    for note in notes_on(session.history, [rows])[0]:
        if note.action not in sides:
            extent = f", on {counted(note.rows, 'row')}" * (len(rows) > 1)
            show_text(f"Note by {note.who}{extent}: {note.text}", "info")
    show_rows(session, rows[:ROWS_SHOWN])


def _take(session: Session, conflict: Conflict, side: Side) -> None:
    settled = settle(session.caught_up(), conflict, side)
    if settled:
        flash(f"Settled {counted(settled, 'row')}.")
    if missed := len(conflict.rows) - settled:
        flash(
            f"Your choice was not applied to {counted(missed, 'row')}: someone had settled, undone "
            "or decided again since the list was drawn. It is up to date now.",
            "warning",
        )


def _side_words(session: Session, side: Side) -> str:
    act, decision = side.action.act, side.decision
    who = act.who + " in another browser" * (act.who == session.analyst.name)
    names_label = decision.label and decision.kind not in (Kind.UNSURE, Kind.DROP)
    what = decision.kind.word + f" as {decision.label}" * bool(names_label)
    note = f", “{decision.note}”" * bool(decision.note)
    return f"{'You' if act.is_by(session.analyst) else who}: {what}{note}"
