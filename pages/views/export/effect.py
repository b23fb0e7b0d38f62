"""What an export will change, and where each change comes from."""

import streamlit as st

from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.export.provenance import held_out_changes, origins, remarks
from ncrt_core.session.unapplied import changed_since_review, other_label_notes
from pages.common.tables import show_table
from pages.common.text import show_text

HELD_OUT_SHOWN = 1000


def show_effect(plan: ExportPlan) -> None:
    session = plan.session
    figures = {
        "Rows written": plan.rows,
        "Labels changed": plan.changed.sum(),
        "Rows left out": (~plan.written).sum(),
        "Rows decided": (~session.decided.undecided).sum(),
    }
    st.subheader("What will change", anchor=False)
    for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, f"{figure:,}")
    for remark in remarks(plan):
        show_text(remark.text, remark.tone)
    for name in changed_since_review(session.workspace, session.dataset):
        show_text(
            f"{name} has changed since it was reviewed. Those decisions stay with the earlier "
            "version, which is under “Opened before” on the Data page.",
            "warning",
        )
    for note in other_label_notes(session.workspace, session.dataset):
        show_text(note, "warning")
    if plan.changed.any() or plan.left_out:
        show_table(plan.balance)
    if plan.changed.any():
        show_table(plan.changes)
    else:
        st.page_link(
            "pages/review.py",
            label="No label changes yet: go to Review",
            icon=":material/arrow_back:",
        )


def show_origins(plan: ExportPlan) -> None:
    if not (actions := origins(plan)).empty:
        st.subheader("Where the changes come from", anchor=False)
        show_table(actions)
    if not (changes := held_out_changes(plan)).empty:
        st.subheader("Held-out rows that change", anchor=False)
        show_table(changes.head(HELD_OUT_SHOWN))
        if len(changes) > HELD_OUT_SHOWN:
            st.caption(f"The first {HELD_OUT_SHOWN:,}. The change log has them all.")
