import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from ncrt_core.session.session import open_session
from ncrt_core.workspace.jobs import RUNNING, latest_job, start_job
from ncrt_core.workspace.store import open_workspace
from tests.browser.driving import FLAGS, PATIENCE, free_port, start_app
from tests.browser.signing_in import ALLOWED, AUTH, running_provider, write_secrets
from tests.helpers import missing, open_file, wait_for

IDLE_UMAP = Path(__file__).with_name("idle_umap")
ROUND_TRIP = float(os.environ.get("NCRT_TEST_ROUND_TRIP", 0))  # seconds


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
    scan = open_session(workspace, open_file(workspace, folder / "flows.csv")).scan
    start_job(workspace, "map", scan.id)
    wait_for(lambda: latest_job(workspace, "map", scan.id).state != RUNNING, seconds=600)
    assert latest_job(workspace, "map", scan.id).error is None
    return folder


@pytest.fixture
def serve(browser, tmp_path):
    """Starts the real server. Afterwards no page may have failed or asked for anything outside.

    `signed_in` puts it behind sign-in, `round_trip` behind a slow proxy; `port` is the browser's.
    """
    apps, helpers = [], ExitStack()

    def start(*words, port=None, round_trip=ROUND_TRIP, signed_in=False, umap=False, **options):
        if port and apps and apps[-1].proxy:
            apps[-1].proxy.close()  # a server is being restarted at its address
        port = port or free_port()
        if not umap:
            paths = filter(None, [str(IDLE_UMAP), os.environ.get("PYTHONPATH")])
            options["env"] = {"PYTHONPATH": os.pathsep.join(paths), **options.get("env", {})}
        if signed_in:
            provider = helpers.enter_context(running_provider(port))
            write_secrets(tmp_path, AUTH.format(port=port, provider=provider) + ALLOWED)
            words += ("--host", "0.0.0.0")
        app = start_app(browser, tmp_path, words, port=port, round_trip=round_trip, **options)
        apps.append(app)
        app.reachable += (f"http://127.0.0.1:{provider}",) if signed_in else ()
        return app

    with helpers:
        yield start
        for app in apps:
            app.close()
    assert [fault for app in apps for fault in app.faults] == []


@pytest.fixture
def demo(serve, mapped_template, tmp_path):
    """The server on the scanned demo, and a session on the same workspace."""
    shutil.copytree(mapped_template, tmp_path, dirs_exist_ok=True)
    workspace = open_workspace(tmp_path / "workspace")
    session = open_session(workspace, open_file(workspace, tmp_path / "flows.csv"))
    return serve("flows.csv"), session
