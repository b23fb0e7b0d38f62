from unittest.mock import MagicMock

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from ncrt_core.identifiers import to_json
from ncrt_core.session.launch import VARIABLE, Launch
from tests.helpers import ROOT


def _run(path):
    import runpy
    from types import SimpleNamespace

    from pages.views.shell import run_page

    run_page(SimpleNamespace(run=lambda: runpy.run_path(path)))


@pytest.fixture
def tab(workspace, tmp_path, monkeypatch):
    """Opens one page under AppTest, on the test's workspace. It has no browser or navigation."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(VARIABLE, to_json(Launch(str(workspace.folder))))
    monkeypatch.setattr("pages.server.sign_in._is_local", lambda *_: True)
    monkeypatch.setattr(st, "context", MagicMock(cookies={}))
    monkeypatch.setattr(st, "page_link", lambda _, label, **__: st.caption(label))
    return lambda name: AppTest.from_function(
        _run, args=(str(ROOT / f"pages/{name}.py"),), default_timeout=120
    ).run()
