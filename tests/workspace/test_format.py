"""Workspaces stored by a released version open whole in every later one. Never edit a fixture."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from ncrt_core import InputError
from ncrt_core.experiments.store import list_experiments
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.session.conflicts import find_conflicts
from ncrt_core.session.export.plan import Extras
from ncrt_core.session.rulebook import saved_rules
from ncrt_core.session.session import open_session
from ncrt_core.session.spot_checks import latest_spot_check
from ncrt_core.session.views.row_cards import row_cards
from ncrt_core.workspace.analysts import at_browser
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.store import FORMAT_VERSION, open_workspace
from tests.helpers import export

FIXTURES = Path(__file__).with_name("formats")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_workspace_opens_whole(version, tmp_path):
    stored = FIXTURES / str(version)
    workspace = open_workspace(shutil.copytree(stored / "workspace", tmp_path / "copy"))
    noisy, dataset = list_datasets(workspace)
    assert str(noisy.noise) == "uniform-20, seed 0"
    session = open_session(workspace, dataset)
    assert [(a.act.who, a.act.how, a.undone) for a in session.history.actions] == [
        ("first", "row", False),
        ("second", "row", False),
        ("first", "selection", False),
        ("first", "group", True),
        ("first", "undo", False),
        ("first", "rule", False),
        ("first", "spot check", False),
    ]
    assert [conflict.rows.tolist() for conflict in find_conflicts(session)] == [[3]]
    assert (session.options.ignore, session.data.held_out.sum()) == (("duration",), 40)
    assert session.scan.thresholds.min_confidence == 0.55
    assert len(row_cards(session, session.review_order[:5])) == 5
    assert [rule.name for rule in saved_rules(session)] == ["name server"]
    assert len(latest_spot_check(session).answers) == 1
    assert len(list_experiments(workspace)) == 1
    assert at_browser(workspace, "1").name == "first"
    export(session, tmp_path / "out.csv", ExportOptions(merge=True), Extras(annotate=True))
    assert (tmp_path / "out.csv").read_bytes() == (stored / "export.csv").read_bytes()


def test_a_workspace_holds_no_pickles(session):
    for path in session.workspace.folder.rglob("*.*"):
        assert path.suffix in (".sqlite", ".json", ".npy")
        if path.suffix == ".npy":
            assert not np.load(path, allow_pickle=False).dtype.hasobject


def test_a_newer_workspace_is_refused_untouched(session):
    def contents():
        return {p: p.is_file() and p.read_bytes() for p in session.workspace.folder.rglob("*")}

    session.workspace.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = contents()
    with pytest.raises(InputError, match="Upgrade ncrt"):
        open_workspace(session.workspace.folder)
    assert contents() == before
