"""See what will change, then take the corrected table and its record."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from ncrt_core.io.export.options import ExportOptions
from ncrt_core.io.sheets import write_sheet
from ncrt_core.schema.edits.relabelling import suggests_merge
from ncrt_core.schema.edits.second_labels import open_questions
from ncrt_core.session.export.change_log import change_log
from ncrt_core.session.export.html_report import html_report
from ncrt_core.session.export.plan import LEAVE_OUT, TWINS, ExportPlan, Extras, plan_export
from ncrt_core.session.export.provenance import held_out_changes, origins, remarks
from ncrt_core.session.export.writing import download_name, write_download
from ncrt_core.session.session import Desk
from ncrt_core.session.unapplied import stranded_files, stranded_label_notes
from ncrt_core.wording import counted
from pages.common.tab import open_current_desk, show_heading
from pages.common.text import show_text
from pages.components.downloads import download_button
from pages.views.export.benefit import show_benefit
from pages.views.shared.bulk import show_changes

HELD_OUT_SHOWN = 1000
FORMATS: dict[str, Any] = {
    "As it came": None,
    "CSV": "csv",
    "Parquet": "parquet",
    "Excel (xlsx)": "xlsx",
}


def show_counts(frame: pd.DataFrame) -> None:
    frame = frame.rename(columns=str.capitalize)
    counts = frame.select_dtypes("number").columns.drop("Row", errors="ignore")
    formats = {name: st.column_config.NumberColumn(format="localized") for name in counts}
    st.dataframe(frame, hide_index=True, row_height=30, column_config=formats)


def show_effect(plan: ExportPlan) -> None:
    desk = plan.desk
    figures = {
        "Rows written": plan.rows,
        "Labels changed": plan.changed.sum(),
        "Rows left out": (~plan.written).sum(),
        "Rows decided": (~desk.decided.undecided).sum(),
    }
    st.subheader("What will change", anchor=False)
    for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, f"{figure:,}")
    for remark in remarks(plan):
        show_text(remark.text, remark.tone)
    for name in stranded_files(desk.workspace, desk.dataset):
        show_text(
            f"{name} has changed since it was reviewed. Those decisions stay with the earlier "
            "version, which is under “Opened before” on the Data page.",
            "warning",
        )
    for note in stranded_label_notes(desk.workspace, desk.dataset):
        show_text(note, "warning")
    if plan.changed.any() or plan.left_out:
        show_counts(plan.balance)
    if plan.changed.any():
        show_changes(plan.changes)
    else:
        st.page_link(
            "pages/review.py",
            label="No label changes yet: go to Review",
            icon=":material/arrow_back:",
        )


def show_origins(plan: ExportPlan) -> None:
    if not (actions := origins(plan)).empty:
        st.subheader("Where the changes come from", anchor=False)
        show_counts(actions)
    if not (changes := held_out_changes(plan)).empty:
        st.subheader("Held-out rows that change", anchor=False)
        show_counts(changes.head(HELD_OUT_SHOWN))
        if len(changes) > HELD_OUT_SHOWN:
            st.caption(f"The first {HELD_OUT_SHOWN:,}. The change log has them all.")


def kept(desk: Desk, *names: str) -> dict[str, Any]:
    """A widget's value that outlasts a visit to another page."""
    return {"key": repr(("export", desk.dataset.id, *names)), "persist_state": "session"}


def choose_options(desk: Desk) -> tuple[ExportOptions, Extras]:
    def tick(label: str, default: bool = False) -> bool:
        return st.checkbox(label, default, **kept(desk, label))

    kind = FORMATS[st.selectbox("Format", FORMATS, **kept(desk, "format"))]
    merge = len(desk.data.table.parts) > 1 and tick("Merge into one file")
    with st.expander("Leave rows out, or add columns"):
        leave_out = tuple(
            word
            for word, rows in LEAVE_OUT.items()
            if (word != "suspect" or desk.latest_scan)
            and tick(f"Leave out {rows}", word in Extras.leave_out)
        )
        distinct = tick("Keep one of each set of identical rows")
        twins = bool(desk.data.held_out.any()) and tick(f"Leave out {TWINS}")
        annotate = tick("Add the original label, status, confidence and decision")
    return ExportOptions(kind, merge, distinct, twins), Extras(leave_out, annotate)


def ask_second_labels(plan: ExportPlan) -> ExportPlan | None:
    """None until every question has its answer."""
    desk, answers = plan.desk, {}
    questions = open_questions(desk.unspoiled, plan.relabelled, plan.layout)
    for question in questions:
        about = question.column, question.label
        show_text(
            f"What should “{question.column}” hold in the {counted(question.rows, 'row')} that "
            f"will become “{question.label}”?",
            "warning",
        )
        left, right = st.columns(2)
        typed = right.text_input("Or another", **kept(desk, "typed", *about)).strip()
        picked = left.selectbox(
            "Its value",
            question.seen,
            index=None,
            format_func=lambda text: text or "(unset)",
            disabled=bool(typed),
            **kept(desk, "picked", *about),
        )
        if (answer := typed or picked) is not None:
            answers[about] = answer
    if len(answers) < len(questions):
        return None
    return replace(plan, options=replace(plan.options, second_labels=answers))


def offer_downloads(plan: ExportPlan) -> None:
    desk = plan.desk
    if not plan.options.merge and suggests_merge(desk.unspoiled, plan.relabelled):
        show_text("A file that held one class will now hold several. Consider merging.", "info")
    answered = ask_second_labels(plan)
    download_button(
        "Download the corrected table",
        download_name(desk, plan.options),
        lambda path: write_download(answered or plan, path.parent).replace(path),
        key="table",
        type="primary",
        disabled=answered is None,
        width="stretch",
    )
    st.caption("Only decisions are applied. The source is never overwritten.")
    log, report = st.columns(2)
    with log:
        download_button(
            "Change log",
            "change-log.csv",
            lambda path: write_sheet(change_log(desk), path),
            help="Every decision, row by row. A colleague can import it under Review → History.",
            width="stretch",
        )
    with report:
        download_button(
            "Report",
            "label-review.html",
            lambda path: path.write_text(html_report(desk, plan), encoding="utf-8"),
            help="One HTML file: checksums, method, changes, rules and the spot check.",
            width="stretch",
        )


desk = open_current_desk()
show_heading(desk)
effect, downloads = st.columns([3, 2], gap="medium")
with downloads.container(border=True):
    st.subheader("Take it with you", anchor=False)
    plan = plan_export(desk, *choose_options(desk))
    offer_downloads(plan)
with effect:
    show_effect(plan)
    show_origins(plan)
with downloads.container(border=True):
    show_benefit(desk)
