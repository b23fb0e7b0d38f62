"""See what will change, then take the corrected table and its record."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import count_changes
from ncrt_core.review.cells import counted
from ncrt_core.review.decisions import Kind
from ncrt_core.tables import Edits, ExportOptions, open_questions, suggests_merge, write_sheet
from ncrt_core.workspace.change_log import change_log
from ncrt_core.workspace.conflicts import disputed_rows
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.exporting import (
    LEAVE_OUT,
    Extras,
    download_name,
    edits_of,
    stranded_files,
    write_download,
)
from ncrt_core.workspace.html_report import class_balance, html_report
from pages.widgets.benefit_view import show_benefit
from pages.widgets.bulk import show_changes
from pages.widgets.downloads import download_button
from pages.widgets.session import open_current_desk, show_heading
from pages.widgets.text import show_text

FORMATS: dict[Any, str] = {
    None: "As it came",
    "csv": "CSV",
    "parquet": "Parquet",
    "xlsx": "Excel (xlsx)",
}


def show_effect(desk: Desk) -> None:
    decided = desk.decided
    changes = count_changes(decided.names, decided.original, decided.label)
    kinds = np.bincount(decided.kind, minlength=len(Kind))
    figures = {
        "Labels changed": int(changes["rows"].sum()),
        "Rows decided": len(decided.kind) - kinds[Kind.UNDECIDED],
        "Unsure": kinds[Kind.UNSURE],
        "Dropped": kinds[Kind.DROP],
    }
    st.subheader("What will change", anchor=False)
    for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(name, f"{figure:,}")
    if desk.latest_scan and (
        left := int((decided.undecided & (desk.status == Status.NOISY)).sum())
    ):
        show_text(
            f"{counted(left, 'noisy row')} undecided: a proposal alone changes nothing.", "info"
        )
    if disputed := disputed_rows(desk):
        show_text(
            f"{counted(disputed, 'row')} in conflict will take the later decision, unless you "
            "settle it under Review → Conflicts.",
            "warning",
        )
    if desk.dataset.noise:
        show_text("The export keeps the injected noise, except where you corrected it.", "warning")
    for name in stranded_files(desk):
        show_text(
            f"{name} has changed since it was reviewed. Those decisions stay with the earlier "
            "version, which is under “Opened before” on the Data page.",
            "warning",
        )
    if changes.empty:
        st.page_link(
            "pages/review.py",
            label="No label changes yet: go to Review",
            icon=":material/arrow_back:",
        )
        return
    balance = class_balance(desk).rename(columns=str.capitalize)
    counts = {
        name: st.column_config.NumberColumn(format="localized") for name in balance.columns[1:]
    }
    st.dataframe(balance, hide_index=True, row_height=30, column_config=counts)
    show_changes(changes)


def choose_options(desk: Desk) -> tuple[ExportOptions, Extras]:
    kind = st.selectbox("Format", FORMATS, format_func=FORMATS.__getitem__)
    merge = len(desk.data.table.parts) > 1 and st.checkbox("Merge into one file")
    with st.expander("Leave rows out, or add columns"):
        leave_out = tuple(
            word
            for word, rows in LEAVE_OUT.items()
            if (word != "suspect" or desk.latest_scan)
            and st.checkbox(f"Leave out {rows}", word in Extras.leave_out)
        )
        distinct = st.checkbox("Keep one of each set of identical rows")
        twins = desk.data.held_out.any() and st.checkbox(
            "Leave out training rows with a held-out twin"
        )
        annotate = st.checkbox("Add the original label, status, confidence and decision")
    return ExportOptions(kind, merge, distinct, bool(twins)), Extras(leave_out, annotate)


def ask_second_labels(desk: Desk, edits: Edits, options: ExportOptions) -> ExportOptions | None:
    """None until every question has its answer."""
    questions, answers = open_questions(desk.unspoiled, edits, options), {}
    for question in questions:
        show_text(
            f"What should “{question.column}” hold in the {counted(question.rows, 'row')} that "
            f"will become “{question.label}”?",
            "warning",
        )
        answer = st.selectbox(
            "Its value",
            question.seen,
            index=None,
            format_func=lambda text: text or "(unset)",
            accept_new_options=True,
            label_visibility="collapsed",
            key=f"second {desk.dataset.id} {question.column} {question.label}",
            persist_state="session",
        )
        if answer is not None:
            answers[question.column, question.label] = answer
    return replace(options, second_labels=answers) if len(answers) == len(questions) else None


def offer_downloads(desk: Desk) -> None:
    st.subheader("Take it with you", anchor=False)
    chosen, extras = choose_options(desk)
    edits = edits_of(desk, extras)
    if not chosen.merge and suggests_merge(desk.unspoiled, edits):
        show_text("A file that held one class will now hold several. Consider merging.", "info")
    options = ask_second_labels(desk, edits, chosen)
    latest = desk.refreshed  # a colleague may decide more before the file is written
    download_button(
        "Download the corrected table",
        download_name(desk, chosen),
        lambda path: write_download(latest(), options or chosen, extras, path.parent).replace(path),
        key="table",
        type="primary",
        disabled=options is None,
        width="stretch",
    )
    st.caption("Only your decisions are applied. The source is never overwritten.")
    log, report = st.columns(2)
    with log:
        download_button(
            "Change log",
            "change-log.csv",
            lambda path: write_sheet(change_log(latest()), path),
            help="Every decision, row by row. A colleague can import it under Review → History.",
            width="stretch",
        )
    with report:
        download_button(
            "Report",
            "label-review.html",
            lambda path: path.write_text(html_report(latest()), encoding="utf-8"),
            help="One HTML file: checksums, method, changes, rules and the spot check.",
            width="stretch",
        )


desk = open_current_desk()
show_heading(desk)
effect, downloads = st.columns([3, 2], gap="medium")
with effect:
    show_effect(desk)
with downloads:
    with st.container(border=True):
        offer_downloads(desk)
    with st.container(border=True):
        show_benefit(desk)
