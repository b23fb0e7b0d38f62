import numpy as np
import pandas as pd
import pytest
import streamlit as st

from ncrt_core.review.decisions import Kind
from ncrt_core.session.selection import selected
from ncrt_core.session.session import Session
from tests.helpers import scan_file, small_flows
from tests.pages.driving import press, text, widget, without_umap


@pytest.fixture
def faulty(workspace, tmp_path, monkeypatch):
    """Right labels, 60 repeats, one infinite value and a constant column."""
    flows = small_flows().assign(label=np.resize(["scan", "normal", "normal"], 240), urg=0)
    flows.loc[7, "bytes"] = np.inf
    pd.concat([flows, flows[100:160]]).to_csv(tmp_path / "flows.csv", index=False)
    session = scan_file(workspace, tmp_path / "flows.csv")
    without_umap(session)
    monkeypatch.setattr(st, "switch_page", lambda to: st.session_state.update({"went to": to}))
    return session


def test_with_no_wrong_labels_there_is_no_heat_map(tab, faulty):
    page = tab("explore")
    assert "Health by class" in text(page)
    assert not page.get("plotly_chart")


def test_the_remedies_for_repeats_select_them_or_leave_them_out(tab, faulty):
    page = press(tab("explore"), "See the rows")
    assert "60 rows (20%) repeat an earlier row." in text(page)
    rows = selected(faulty, page.session_state["selection"][1])
    assert np.flatnonzero(rows).tolist() == list(range(240, 300))

    state = press(page, "Leave the repeats out").session_state
    assert state["went to"] == "pages/export.py"
    export = tab("export")
    export.session_state["export option wanted"] = state["export option wanted"]
    assert widget(export.run().checkbox, "Keep one of each").value


def test_impossible_rows_are_dropped_after_a_preview(tab, faulty):
    page = press(tab("explore"), "Drop them")
    assert "This drops 1 row" in text(page)
    assert faulty.refreshed().decided.undecided.all()
    widget(page.button, "Drop them").click()  # AppTest runs the whole page, not just the dialog
    press(page, "Decide 1 row")
    assert np.flatnonzero(faulty.refreshed().decided.kind == Kind.DROP).tolist() == [7]


def test_ignoring_a_column_scans_again_without_it(tab, faulty, monkeypatch):
    scanned = []
    monkeypatch.setattr(Session, "start_scan", lambda s, *_, **__: scanned.append(s.data))
    page = press(tab("explore"), "Ignore columns")
    widget(page.button, "Ignore columns").click()
    press(page, "Ignore them and scan again")
    assert [data.feature_names for data in scanned] == [["duration", "bytes", "packets"]]
