import sys
from dataclasses import replace

from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.results import Outcome
from ncrt_core.experiments.store import (
    plan_experiment,
    running_experiments,
    save_experiment,
    save_outcome,
    start_experiment,
)
from ncrt_core.pipeline.injection.noise import NOISE_KINDS
from tests.pages.driving import press, text, widget


def test_enter_can_turn_no_typed_noise_or_rate_into_a_longer_one(tab, session):
    _, noises, rates = tab("experiments").multiselect
    assert noises.options == list(NOISE_KINDS)
    assert noises.proto.accept_new_options
    assert "FILTER_MODE_NONE" in str(rates.proto)


def test_confident_learning_is_offered_only_where_cleanlab_is_installed(tab, session, monkeypatch):
    page = tab("experiments")
    assert "Confident Learning" in page.multiselect[0].options
    monkeypatch.setitem(sys.modules, "cleanlab", None)
    methods = page.selectbox(key="preset").select("ncrt").run().multiselect[0]
    assert "Confident Learning" not in methods.options
    assert methods.value == ["ncrt", "combined", "incv", "fine", "co-teaching", "uldc"]
    assert "cleanlab is not installed" in text(page)


def test_a_failed_cell_is_listed_and_an_earlier_run_stays_in_sight(tab, session):
    where = (session.workspace, session.dataset, session.options)
    grid = Grid(("uniform",), (20,), ("combined",), 1)
    start_experiment(where[0], plan_experiment(*where, replace(grid, noises=("swap",), seeds=20)))
    save_experiment(where[0], experiment := plan_experiment(*where, grid))
    save_outcome(where[0], experiment, experiment.grid.cells[-1], Outcome(error="Out of memory."))
    page = press(tab("experiments"), "Stop")
    assert not running_experiments(session.workspace)
    assert widget(page.selectbox, "Experiment").options[0] == "1 seed · uniform at 20%: combined"
    assert "combined at uniform-20, seed 0: Out of memory." in text(page)
