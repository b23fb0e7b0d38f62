"""The table's health: how many labels are wrong, where, and how they went wrong."""

import streamlit as st

from ncrt_core.review.health import Health, assess, find_conflicting_duplicates
from ncrt_core.session.selection import ByConflictingDuplicates
from ncrt_core.session.session import Session
from ncrt_core.wording import counted, listed
from pages.common.tab import select_only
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
    count = st.column_config.NumberColumn
    st.dataframe(
        health.classes.assign(wrong=100 * health.classes["wrong"]),
        hide_index=True,
        row_height=30,
        column_config={
            "class": "Labelled",
            "rows": count("Rows", format="localized"),
            "wrong": st.column_config.ProgressColumn(
                "Estimated wrong", format="%.1f%%", max_value=100, color="#e4611a"
            ),
            "distinct": count("Distinct", format="localized", help="Identical rows count once."),
            "conflicting": count(
                "Conflicting", format="localized", help="An identical row has another label."
            ),
        },
    )


def _show_conflicting_duplicates(session: Session) -> None:
    conflicts = find_conflicting_duplicates(session.result, session.status)
    if not conflicts:
        return
    st.subheader("Identical rows with different labels", anchor=False)
    st.caption(
        f"{counted(sum(len(c.rows) for c in conflicts), 'hard row')}: identical in every "
        "feature, yet labelled differently again and again. Tick a line to select its rows."
    )
    key = f"tangles {session.scan.id} {hash(session.scan.thresholds)}"

    def select() -> None:
        places = st.session_state[key].selection.rows
        select_only(
            session, *(ByConflictingDuplicates(conflicts[place].labels) for place in places)
        )

    st.dataframe(
        [
            {"Labels": listed(t.labels, 12), "Sets of identical rows": t.sets, "Rows": len(t.rows)}
            for t in conflicts
        ],
        row_height=30,
        key=key,
        on_select=select,
        selection_mode="single-row",
    )
