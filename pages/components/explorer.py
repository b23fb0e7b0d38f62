"""The map with the findings, sliders and histograms beside it (assets/explorer.js)."""

from typing import Any

import streamlit as st

from ncrt_core.arrays import IntVector
from ncrt_core.identifiers import fingerprint, to_json
from ncrt_core.review.decisions import Kind
from ncrt_core.session.selection import by_measure, by_region, selected
from ncrt_core.session.session import Session
from ncrt_core.session.views.column_colours import column_colours
from ncrt_core.session.views.preview import build_preview, drawn_rows, slider_steps
from ncrt_core.session.views.ranked_lines import finding_lines
from ncrt_core.workspace.jobs import FAILED, RUNNING, latest_job, start_job
from ncrt_core.workspace.maps import Map, has_umap, load_map
from pages.common.tab import narrow, selection
from pages.common.text import show_text
from pages.components.mounting import last_sent, mount
from pages.components.watching import rerun_when


@st.cache_resource(max_entries=4, show_spinner="Drawing the map…")
def _preview(version: str, _session: Session, _layout: Map) -> tuple[IntVector, bytes]:
    rows = drawn_rows(_session.result)
    preview = build_preview(_session, _layout, rows)
    return rows, to_json({"version": version, "preview": preview}).encode()


def show_explorer(session: Session) -> None:
    scan, steps = session.scan, selection(session)
    layout = load_map(session.workspace, scan.id)
    version = fingerprint(
        scan.id, layout.kind, slider_steps(session).tolist(), session.options.holdout
    )
    rows, preview = _preview(version, session, layout)

    def move_sliders(message: dict[str, Any]) -> None:
        session.move_thresholds(message["moved"])

    def select(drawn: dict[str, Any]) -> None:
        narrow(session, by_region(**drawn) if "outline" in drawn else by_measure(**drawn))

    # Apart from the rest, and unchanging, so that Streamlit sends it to a tab only once.
    with st.container(key="preview_slot"):
        mount("preview", preview)
    columns, column = list(session.data.table.frame), last_sent("explorer", "colour")
    state = {
        "findings": finding_lines(session, session.decided.undecided),
        "columns": columns,
        "colours": column_colours(session.data, column, rows) if column in columns else None,
        "version": version,
        "scan": scan.id,
        "thresholds": scan.thresholds,
        "heard": (last_sent("explorer", "thresholds") or {}).get("id"),
        "suggested": session.result.suggested,
        "kinds": [kind.word for kind in Kind],
        "decision": session.decided.kind[rows].tolist(),
        "selected": selected(session, steps)[rows].astype(int).tolist() if steps else None,
        "waiting": layout.kind == "PCA" and _umap_is_coming(session),
    }
    mount(
        "explorer",
        state,
        thresholds=move_sliders,
        select=select,
        colour=None,
        review=lambda number: st.session_state.update({"review finding": number}),
    )
    rerun_when(lambda: _sliders_have_moved(session))
    if state["waiting"]:
        rerun_when(lambda: _umap_has_ended(session))


def _umap_is_coming(session: Session) -> bool:
    job = latest_job(session.workspace, "map", session.scan.id)
    if job and job.state == FAILED and st.session_state.get("umap tried") == session.scan.id:
        show_text(f"The UMAP map could not be made. {job.error}", "warning")
        return False
    st.session_state["umap tried"] = session.scan.id
    start_job(session.workspace, "map", session.scan.id)
    return True


def _umap_has_ended(session: Session) -> bool:
    job = latest_job(session.workspace, "map", session.scan.id)
    return has_umap(session.workspace, session.scan.id) or not job or job.state != RUNNING


def _sliders_have_moved(session: Session) -> bool:
    """As they may in any tab."""
    return any(
        scan.id == session.scan.id and scan.thresholds != session.scan.thresholds
        for scan in session.scans
    )
