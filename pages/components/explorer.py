"""The map with its sliders and histograms (assets/explorer.js)."""

from typing import Any

import msgspec
import streamlit as st

from ncrt_core.arrays import IntVector
from ncrt_core.identifiers import fingerprint, to_json
from ncrt_core.methods.triage import Thresholds
from ncrt_core.review.decisions import Kind
from ncrt_core.session.selection import ByMeasure, ByRegion, selected
from ncrt_core.session.session import Desk
from ncrt_core.session.views.preview import build_preview, drawn_rows, slider_steps
from ncrt_core.workspace.jobs import FAILED, RUNNING, latest_job, start_job
from ncrt_core.workspace.maps import Map, has_umap, load_map
from ncrt_core.workspace.scans import list_scans, move_thresholds
from pages.common.tab import narrow, selection
from pages.common.text import show_text
from pages.components.mounting import last_sent, mount
from pages.components.watching import rerun_when


@st.cache_resource(max_entries=4, show_spinner="Drawing the map…")
def _preview(version: str, _desk: Desk, _layout: Map) -> tuple[IntVector, bytes]:
    rows = drawn_rows(_desk.findings)
    preview = build_preview(_desk, _layout, rows)
    return rows, to_json({"version": version, "preview": preview}).encode()


def show_explorer(desk: Desk) -> None:
    scan, steps = desk.scan, selection(desk)
    layout = load_map(desk.workspace, scan.id)
    version = fingerprint(scan.id, layout.kind, slider_steps(desk).tolist(), desk.choices.holdout)
    rows, preview = _preview(version, desk, layout)

    def move_sliders(message: dict[str, Any]) -> None:
        valid = vars(msgspec.convert(vars(scan.thresholds) | message["moved"], Thresholds))
        moved = {name: value for name, value in valid.items() if name in message["moved"]}
        move_thresholds(desk.workspace, scan.id, moved)

    def select(drawn: dict[str, Any]) -> None:
        if "outline" in drawn:
            narrow(desk, msgspec.convert(drawn, ByRegion))
        else:
            narrow(desk, msgspec.convert(drawn, ByMeasure))

    # Apart from the rest, and unchanging, so that Streamlit sends it to a tab only once.
    with st.container(key="preview_slot"):
        mount("preview", preview)
    state = {
        "version": version,
        "scan": scan.id,
        "thresholds": scan.thresholds,
        "heard": (last_sent("explorer", "thresholds") or {}).get("id"),
        "suggested": desk.findings.suggested,
        "kinds": [kind.word for kind in Kind],
        "decision": desk.decided.kind[rows].tolist(),
        "selected": selected(desk, steps)[rows].astype(int).tolist() if steps else None,
        "waiting": layout.kind == "PCA" and _umap_is_coming(desk),
    }
    mount("explorer", state, thresholds=move_sliders, select=select)
    rerun_when(lambda: _sliders_have_moved(desk))
    if state["waiting"]:
        rerun_when(lambda: _umap_has_ended(desk))


def _umap_is_coming(desk: Desk) -> bool:
    job = latest_job(desk.workspace, "map", desk.scan.id)
    if job and job.state == FAILED and st.session_state.get("umap tried") == desk.scan.id:
        show_text(f"The UMAP map could not be made. {job.error}", "warning")
        return False
    st.session_state["umap tried"] = desk.scan.id
    start_job(desk.workspace, "map", desk.scan.id)
    return True


def _umap_has_ended(desk: Desk) -> bool:
    job = latest_job(desk.workspace, "map", desk.scan.id)
    return has_umap(desk.workspace, desk.scan.id) or not job or job.state != RUNNING


def _sliders_have_moved(desk: Desk) -> bool:
    """As they may in any tab."""
    return any(
        scan.id == desk.scan.id and scan.thresholds != desk.scan.thresholds
        for scan in list_scans(desk.workspace, desk.dataset)
    )
