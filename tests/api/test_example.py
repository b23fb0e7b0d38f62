import nbformat
from nbclient import NotebookClient

from tests.helpers import ROOT


def test_the_example_notebook_runs_and_mends_the_sample(public_data, tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(ROOT / "examples/web_attacks.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = str([cell.get("outputs") for cell in notebook.cells])
    for words in ("sent no payload", "application/vnd.plotly", "Passed: no strong finding"):
        assert words in shown
    assert "Liu et al." in (tmp_path / "review.html").read_text()
