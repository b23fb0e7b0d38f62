"""An export's options, and the buttons that download it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.sheets import write_sheet
from ncrt_core.schema.edits.relabelling import suggests_merge
from ncrt_core.schema.edits.second_labels import open_questions
from ncrt_core.session.export.change_log import change_log
from ncrt_core.session.export.plan import LEAVE_OUT, TWINS, ExportPlan, Extras
from ncrt_core.session.export.writing import download_name, write_download
from ncrt_core.session.report.html_report import html_report
from ncrt_core.session.session import Session
from ncrt_core.wording import counted
from pages.common.text import show_text
from pages.components.downloads import download_button

FORMATS: dict[str, Any] = {
    "As it came": None,
    "CSV": "csv",
    "Parquet": "parquet",
    "Excel (xlsx)": "xlsx",
}
SURPLUS = {"distinct": "Keep one of each set of identical rows", "drop_twins": f"Leave out {TWINS}"}


def kept(session: Session, *names: str) -> dict[str, Any]:
    """A widget's value that outlasts a visit to another page."""
    return {"key": repr(("export", session.dataset.id, *names)), "persist_state": "session"}


def switch_on(session: Session, option: str) -> None:
    """From another page. `option` is a key of SURPLUS."""
    st.session_state["export option wanted"] = kept(session, SURPLUS[option])["key"]


def choose_options(session: Session) -> tuple[ExportOptions, Extras]:
    def tick(label: str, default: bool = False) -> bool:
        return st.checkbox(label, default, **kept(session, label))

    kind = FORMATS[st.selectbox("Format", FORMATS, **kept(session, "format"))]
    merge = len(session.data.table.parts) > 1 and tick("Merge into one file")
    if wanted := st.session_state.pop("export option wanted", None):
        st.session_state.update({wanted: True, "export options open": True})
    is_open = st.session_state.get("export options open", False)
    with st.expander("Leave rows out, or add columns", expanded=is_open):
        leave_out = tuple(
            word
            for word, rows in LEAVE_OUT.items()
            if (word != "suspect" or session.latest_scan)
            and tick(f"Leave out {rows}", word in Extras.leave_out)
        )
        distinct = tick(SURPLUS["distinct"])
        duplicates = bool(session.data.held_out.any()) and tick(SURPLUS["drop_twins"])
        annotate = tick("Add the original label, status, confidence and decision")
    return ExportOptions(kind, merge, distinct, duplicates), Extras(leave_out, annotate)


def ask_second_labels(plan: ExportPlan) -> ExportPlan | None:
    """None until every question has its answer."""
    session, answers = plan.session, {}
    questions = open_questions(session.without_noise, plan.relabelled, plan.layout)
    for question in questions:
        about = question.column, question.label
        show_text(
            f"What should “{question.column}” hold in the {counted(question.rows, 'row')} that "
            f"will become “{question.label}”?",
            "warning",
        )
        left, right = st.columns(2)
        typed = right.text_input("Or another", **kept(session, "typed", *about)).strip()
        picked = left.selectbox(
            "Its value",
            question.seen,
            index=None,
            format_func=lambda text: text or "(unset)",
            disabled=bool(typed),
            **kept(session, "picked", *about),
        )
        if (answer := typed or picked) is not None:
            answers[about] = answer
    if len(answers) < len(questions):
        return None
    return replace(plan, options=replace(plan.options, second_labels=answers))


def offer_downloads(plan: ExportPlan) -> None:
    session = plan.session
    if not plan.options.merge and suggests_merge(session.without_noise, plan.relabelled):
        show_text("A file that held one class will now hold several. Consider merging.", "info")
    answered = ask_second_labels(plan)
    download_button(
        "Download the corrected table",
        download_name(session, plan.options),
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
            lambda path: write_sheet(change_log(session), path),
            help="Every decision, row by row. A colleague can import it under Review → History.",
            width="stretch",
        )
    with report:
        download_button(
            "Report",
            "label-review.html",
            lambda path: path.write_text(html_report(answered or plan), encoding="utf-8"),
            help="One HTML file: each change with its evidence, and the table's checksum.",
            width="stretch",
        )
