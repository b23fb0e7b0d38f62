"""The table's health: how many labels are wrong, where, and how they went wrong."""

import pandas as pd
import streamlit as st

from ncrt_core.review.health import Health, assess, find_conflicting_duplicates
from ncrt_core.session.selection import by_conflicting_duplicates
from ncrt_core.session.session import Session
from ncrt_core.wording import counted, listed
from pages.common.tab import select_only
from pages.common.tables import show_table
from pages.common.text import show_text
from pages.views.shared.transitions import show_transitions


def show_health(session: Session) -> None:
    health = assess(session.result)
    if health.classes.empty:
        return
    labels = "training labels" if session.data.held_out.any() else "file's labels"
    st.subheader(f"Health: about {health.wrong:.1%} of the {labels} look wrong", anchor=False)
    st.caption(
        "Estimated row by row, before any decision. A block of rows that share one wrong label "
        "is not counted here: Review → Groups finds those."
    )
    doubts = list(health.doubts)
    if session.scan.settings.config.method != "combined":
        doubts.append("This method's confidence is not a probability, so the estimate is rough.")
    if doubts:
        show_text(" ".join(["Do not rely on this estimate alone.", *doubts]), "warning")
    table, matrix = st.columns(2)
    with table:
        _class_table(health)
    with matrix:
        show_transitions(health.transition, "Estimated true class")
    _show_conflicting_duplicates(session)


def _class_table(health: Health) -> None:
    count, share = st.column_config.NumberColumn, st.column_config.ProgressColumn
    titles = {
        "class": "Labelled",
        "wrong": share("Estimated wrong", format="%.1f%%", max_value=100, color="#e4611a"),
        "distinct": count("Distinct", format="localized", help="Identical rows count once."),
        "conflicting": count(
            "Conflicting", format="localized", help="A duplicate has another label."
        ),
    }
    show_table(health.classes.assign(wrong=100 * health.classes["wrong"]), titles)


def _show_conflicting_duplicates(session: Session) -> None:
    conflicts = find_conflicting_duplicates(session.result, session.status)
    if not conflicts:
        return
    st.subheader("Identical rows with different labels", anchor=False)
    st.caption(
        f"{counted(sum(len(c.rows) for c in conflicts), 'hard row')}: identical in every "
        "feature, yet labelled differently again and again. Tick a line to select its rows."
    )
    key = f"duplicates {session.scan.id} {hash(session.scan.thresholds)}"

    def select() -> None:
        places = st.session_state[key].selection.rows
        select_only(
            session, *(by_conflicting_duplicates(conflicts[place].labels) for place in places)
        )

    lines = [(listed(c.labels, 12), c.sets, len(c.rows)) for c in conflicts]
    table = pd.DataFrame(lines, columns=["labels", "sets of identical rows", "rows"])
    show_table(table, key=key, on_select=select, selection_mode="single-row")
