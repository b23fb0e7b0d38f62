import os
import shutil
import sys
import threading
from dataclasses import replace
from hashlib import sha256
from types import SimpleNamespace
from wsgiref.simple_server import make_server

import pytest
from hypothesis import settings

from ncrt_core.samples.catalogue import (
    FOLDER_SETTING,
    MIRROR_SETTING,
    PublicSample,
    SampleFile,
    public_samples,
    samples_folder,
)
from ncrt_core.samples.demo import demo_flows
from ncrt_core.session.session import open_session
from ncrt_core.workspace.store import open_workspace
from tests.helpers import missing, open_file, scan_file, small_flows

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


if FOLDER_SETTING in os.environ:  # tests and their servers run in other folders
    os.environ[FOLDER_SETTING] = str(samples_folder())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two lanes. pynndescent's tests come last, to reuse what UMAP has compiled by then."""
    items.sort(key=lambda item: item.path.name == "test_neighbours.py")
    for item in items:
        lane = "browser" if item.path.parent.name == "browser" else "core"
        item.add_marker(pytest.mark.xdist_group(lane))


@pytest.fixture(autouse=True)
def _same_main_module(monkeypatch):
    """AppTest leaves its script as `__main__`, which any process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def short_co_teaching(monkeypatch):
    """Its least number of steps, for tests that are not about how well `sentinel` does."""
    from ncrt_core.methods.papers import classifiers

    monkeypatch.setattr(classifiers, "CO_TEACHING", replace(classifiers.CO_TEACHING, epochs=0))


@pytest.fixture(scope="session")
def public_data():
    """The folder of public traffic tables."""
    if not all(sample.is_here for sample in public_samples().values()):
        missing(f"the public samples are not in {samples_folder()}: run `make data`")
    return samples_folder()


@pytest.fixture(scope="session")
def demo_template(tmp_path_factory):
    """A folder with the demo as flows.csv, and a workspace in which it has been scanned."""
    folder = tmp_path_factory.mktemp("template")
    demo_flows()[0].to_csv(folder / "flows.csv", index=False)
    workspace = open_workspace(folder / "workspace")
    scan_file(workspace, folder / "flows.csv")
    return folder


@pytest.fixture
def session(demo_template, tmp_path):
    """The scanned demo, in a workspace of this test's own."""
    shutil.copytree(demo_template, tmp_path, dirs_exist_ok=True)
    workspace = open_workspace(tmp_path / "workspace")
    return open_session(workspace, open_file(workspace, tmp_path / "flows.csv"))


@pytest.fixture
def workspace(tmp_path):
    return open_workspace(tmp_path / "workspace")


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A catalogue of one sample, and a local server that has its `files`."""
    served = SimpleNamespace(
        files={"flows.csv": small_flows().to_csv(index=False).encode()}, asked=[]
    )

    def answer(request, respond):
        served.asked.append(request["PATH_INFO"])
        content = served.files.get(request["PATH_INFO"].removeprefix("/a/b/c0/"))
        respond("200 OK" if content else "404 Not Found", [])
        return [content or b""]

    content = served.files["flows.csv"]
    file = SampleFile("own/flows.csv.gz", "flows.csv", len(content), sha256(content).hexdigest())
    served.sample = PublicSample("flows", "Flows", "us", "a/b", "c0", (file,), in_papers=True)
    monkeypatch.setattr("ncrt_core.samples.catalogue._read_catalogue", lambda: [served.sample])
    with make_server("127.0.0.1", 0, answer) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        monkeypatch.setenv(MIRROR_SETTING, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv(FOLDER_SETTING, str(tmp_path / "samples"))
        yield served
        server.shutdown()
