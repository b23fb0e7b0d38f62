import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ncrt_core.workspace.desk import open_desk
from ncrt_core.workspace.jobs import RUNNING, latest_job, start_job
from ncrt_core.workspace.store import open_workspace
from tests.browser.driving import FLAGS, PATIENCE, start_app
from tests.helpers import missing, open_file, wait_for


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("NCRT_TEST_CHROMIUM") or shutil.which("chromium")
    if not path:
        missing("no chromium on PATH: install it, or set NCRT_TEST_CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="session")
def mapped_template(browser, demo_template, tmp_path_factory):
    """With UMAP drawn already, so that no map changes under a test's hands."""
    folder = shutil.copytree(demo_template, tmp_path_factory.mktemp("mapped") / "demo")
    workspace = open_workspace(folder / "workspace")
    scan = open_desk(workspace, open_file(workspace, folder / "flows.csv")).scan
    start_job(workspace, "map", scan.id)
    wait_for(lambda: latest_job(workspace, "map", scan.id).state != RUNNING, seconds=600)
    assert latest_job(workspace, "map", scan.id).error is None
    return folder


@pytest.fixture
def serve(browser, tmp_path):
    """Starts the real server. Afterwards no page may have failed or asked for anything outside."""
    apps = []

    def start(*words, **options):
        apps.append(start_app(browser, tmp_path, words, **options))
        return apps[-1]

    yield start
    for app in apps:
        app.close()
    assert [fault for app in apps for fault in app.faults] == []


@pytest.fixture
def demo(serve, mapped_template, tmp_path):
    """The server on the scanned demo, and a desk on the same workspace."""
    shutil.copytree(mapped_template, tmp_path, dirs_exist_ok=True)
    workspace = open_workspace(tmp_path / "workspace")
    desk = open_desk(workspace, open_file(workspace, tmp_path / "flows.csv"))
    return serve("flows.csv"), desk
