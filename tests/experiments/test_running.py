import sys

import pandas as pd
import pytest

from ncrt_core.cli import main
from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.runner import run_stored
from ncrt_core.experiments.store import (
    job_of,
    list_experiments,
    load_results,
    plan_experiment,
    save_experiment,
    start_experiment,
)
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.default_options import default_options
from ncrt_core.workspace.jobs import RUNNING, cancel_job
from tests.helpers import open_file, wait_for

pytestmark = pytest.mark.usefixtures("short_training")
SMALL = "--noises", "uniform+block", "--rates", "20", "--methods", "mlp", "--seeds", "2"


@pytest.fixture
def table(flows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flows.to_csv(tmp_path / "flows.csv", index=False)
    return tmp_path / "flows.csv"


def plan(workspace, table, *methods, rates=(20,), noise=None):
    dataset = open_file(workspace, table, noise=noise)
    return plan_experiment(
        workspace, dataset, TableOptions(), Grid(("uniform",), rates, methods, 1)
    )


def experiment(*words, workspace="workspace"):
    try:
        return main(["experiment", *map(str, words), "--workspace", workspace])
    except SystemExit as stop:
        return stop.code


def test_a_stopped_background_grid_resumes_where_it_was(workspace, table):
    planned = plan(workspace, table, "mlp", rates=tuple(range(0, 90, 10)))
    start_experiment(workspace, planned)
    wait_for(
        lambda: job_of(workspace, planned).share or job_of(workspace, planned).state != RUNNING
    )
    cancel_job(workspace, job_of(workspace, planned))
    stopped = load_results(workspace, planned)
    assert 0 < stopped.share < 1
    run_stored(workspace, planned.id)
    resumed = load_results(workspace, planned)
    assert resumed.share == 1
    # An outcome holds the time that it took, which a second run would not repeat.
    assert all(resumed.outcomes[cell] == outcome for cell, outcome in stopped.outcomes.items())


def test_a_wider_grid_reuses_stored_cells_unless_asked_to_start_afresh(workspace, table):
    save_experiment(workspace, first := plan(workspace, table, "mlp"))
    run_stored(workspace, first.id)
    save_experiment(workspace, wider := plan(workspace, table, "mlp", "fine"))
    assert load_results(workspace, wider).share == 4 / 5
    save_experiment(workspace, wider, fresh=True)
    assert load_results(workspace, wider).share == 0


def test_an_experiment_starts_from_the_files_labels_and_not_from_injected_ones(workspace, table):
    noisy = plan(workspace, table, "mlp", noise=Noise("uniform", 40))
    assert noisy.id == plan(workspace, table, "mlp").id


def test_the_settings_file_reruns_an_experiment_in_another_workspace(table, tmp_path, capsys):
    assert experiment(table, *SMALL, "--grouping", "binary", "--out", "first") == 0
    out, err = capsys.readouterr()
    assert "Wrong labels left (%), uniform+block noise" in out
    assert "8 of 8 cells" in err
    assert {path.suffix for path in (tmp_path / "first").iterdir()} == {
        *(".csv", ".md", ".tex", ".html", ".toml")
    }
    assert experiment("--settings", "first/settings.toml", "--out", "second", workspace="new") == 0
    first, second = (pd.read_csv(f"{name}/cells.csv") for name in ("first", "second"))
    assert first["accuracy"].notna().sum() == 8
    pd.testing.assert_frame_equal(first.drop(columns="seconds"), second.drop(columns="seconds"))

    table.write_text(table.read_text().replace("probe", "scan"))
    assert experiment("--settings", "first/settings.toml", workspace="third") == 2
    assert "has changed" in capsys.readouterr().err


def test_a_failed_cell_is_reported_and_tried_again_next_time(table, workspace, capsys, monkeypatch):
    words = table, "--rates", "20", "--methods", "cl", "mlp", "--seeds", "1"
    with monkeypatch.context() as without_cleanlab:
        without_cleanlab.setitem(sys.modules, "cleanlab.filter", None)
        without_cleanlab.delitem(sys.modules, "ncrt_core.experiments.baselines.confident", False)
        assert experiment(*words) == 1
    out, err = capsys.readouterr()
    assert "Failed: cl at uniform-20, seed 0. Confident Learning needs cleanlab" in err
    assert "Plain MLP" in out
    assert experiment(*words) == 0
    assert not load_results(workspace, list_experiments(workspace)[0]).failures


def test_a_preset_leaves_out_a_method_whose_package_is_absent(
    table, workspace, capsys, monkeypatch
):
    monkeypatch.setitem(sys.modules, "cleanlab", None)
    monkeypatch.setattr("ncrt_core.experiments.store.start_job", lambda *_: None)
    assert experiment(table, "--preset", "ncrt", "--background") == 0
    assert "Confident Learning is left out, since cleanlab is not" in capsys.readouterr().err
    methods = list_experiments(workspace)[0].grid.methods
    assert methods == ("ncrt", "combined", "incv", "fine", "co-teaching", "uldc")


def test_an_experiment_on_another_label_column_leaves_the_usual_one(flows, table, workspace):
    flows.assign(flag=flows["label"] == "dos").to_csv(table, index=False)
    dataset = open_file(workspace, table, label="label")
    assert experiment(table, "--label", "flag", *SMALL[:-1], "1") == 0
    assert default_options(workspace, dataset.sources(workspace)).label == "label"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "No file was given"),
        (("flows.csv", "--demo"), "not both"),
        (("flows.csv", "--rates", "95"), "0 to 90"),
        (("flows.csv", "--methods", "magic"), "no method"),
        (("flows.csv", "--out", "flows.csv"), "flows.csv"),
        (("--settings", "flows.csv"), "not an experiment's settings"),
        (("--settings", "absent.toml"), "No such file"),
    ],
)
def test_bad_input_ends_in_one_line(table, capsys, words, cause):
    assert experiment(*words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
