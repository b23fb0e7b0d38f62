"""The timeline's lanes, which can be zoomed and brushed (assets/timeline.js)."""

from dataclasses import dataclass
from typing import Any

import msgspec
import streamlit as st

from ncrt_core.arrays import BoolVector
from ncrt_core.identifiers import fingerprint
from ncrt_core.review.time_axis import Stretch
from ncrt_core.session.selection import Step, selected
from ncrt_core.session.session import Session
from ncrt_core.session.views.timeline import Layout, Timeline, bin_flows, build_timeline, lay_out
from ncrt_core.session.views.timeline_brush import LANES, Brush, brush_steps
from pages.common.tab import select_only, selection
from pages.components.mounting import mount


@dataclass(frozen=True)
class _LastBrush:
    brush: Brush
    steps: tuple[Step, ...]
    focus: tuple[Step, ...]  # the selection that the lanes were chosen for
    lanes: str


@st.cache_resource(max_entries=4, show_spinner="Drawing the timeline…")
def _timeline(
    version: tuple[int, ...], _session: Session, _layout: Layout, _rows: BoolVector | None
) -> tuple[Layout, Timeline]:
    # The layout is kept, so that no other takes its id while this entry lasts.
    return _layout, build_timeline(_session, _layout, _rows)


def show_lanes(session: Session) -> None:
    steps, last = selection(session), st.session_state.get("timeline brush")
    if last and not set(last.steps) <= set(steps):
        last = None
    # A brush leaves the lanes as they were, or they would move from under the mouse.
    focus = last.focus if last else steps
    layout = lay_out(session.data, session.decided, selected(session, focus) if focus else None)
    rows = selected(session, steps) if steps else None
    version = (id(layout), hash(session.scan.id), 0 if rows is None else hash(rows.tobytes()))
    _, timeline = _timeline(version, session, layout, rows)
    lanes = fingerprint(session.scan.id, layout.lanes)

    def select(message: dict[str, Any]) -> None:
        # Streamlit tells of a brush again after a run that was cut short, as the fragment's is.
        is_new = message["id"] != st.session_state.get("timeline heard")
        st.session_state["timeline heard"] = message["id"]
        if is_new and message["version"] == lanes:  # another tab may have changed the lanes
            brush = msgspec.convert(message, Brush)
            brushed = brush_steps(session, layout, brush)
            st.session_state["timeline brush"] = _LastBrush(brush, brushed, focus, lanes)
            select_only(session, *brushed)

    def zoom(shown: Stretch | None) -> None:
        st.session_state["timeline zoom"] = session.dataset.id, shown and tuple(shown)

    @st.fragment  # so that zooming does not run the whole page
    def draw() -> None:
        if selection(session) != steps:
            st.rerun()
        dataset, shown = st.session_state.get("timeline zoom", (None, None))
        is_zoomed = shown and dataset == session.dataset.id
        state = {
            "version": lanes,
            "timeline": timeline,
            "detail": bin_flows(layout, rows, shown) if is_zoomed else None,
            "selecting": bool(steps),
            "brush": last.brush if last and last.lanes == lanes else None,
            "exact": all(step.kind != LANES for step in steps),
        }
        mount("timeline", state, brush=select, zoom=zoom)

    draw()
