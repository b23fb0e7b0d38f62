"""What the Data page's boxes store."""

from dataclasses import replace

import pytest
import streamlit as st

from ncrt_core.session.session import open_session
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.disk import delete_dataset
from pages.views.data.reading import _setting
from tests.helpers import open_file, small_flows


@pytest.fixture
def shown(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(st, "query_params", {})
    small_flows().to_csv(tmp_path / "flows.csv", index=False)
    return open_session(workspace, open_file(workspace, tmp_path / "flows.csv"))


def send_benign(session, name):
    box = _setting(
        session, "benign", session.data.benign, lambda now, new: replace(now, benign=new)
    )
    st.session_state[box["key"]] = name
    box["on_change"]()


def test_a_guess_that_the_browser_sends_back_stays_a_guess(shown):
    send_benign(shown, "normal")
    assert shown.refreshed().options.benign is None


def test_a_stale_tab_keeps_what_another_changed(shown, tmp_path):
    open_file(shown.workspace, tmp_path / "flows.csv", ignore=("bytes",))
    send_benign(shown, "scan")
    assert shown.refreshed().options == replace(shown.options, ignore=("bytes",), benign="scan")


def test_a_stale_tab_does_not_bring_a_deleted_dataset_back(shown):
    delete_dataset(shown.workspace, shown.dataset)
    send_benign(shown, "scan")
    assert not list_datasets(shown.workspace)
