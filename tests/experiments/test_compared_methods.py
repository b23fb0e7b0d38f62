import numpy as np
import pandas as pd
import pytest
import torch

import ncrt_core
from ncrt_core.experiments.baselines.co_teaching import taught_loss
from ncrt_core.experiments.baselines.incv import noise_rate
from ncrt_core.experiments.catalogue import BASELINES, COMPARED_METHODS, PRODUCT
from ncrt_core.experiments.presets import PRESETS
from ncrt_core.experiments.split import split_table
from ncrt_core.pipeline.injection.noise import Noise
from tests.helpers import labelled

pytestmark = pytest.mark.usefixtures("short_training")


@pytest.mark.parametrize("name", [*PRODUCT, *BASELINES])
def test_each_method_removes_most_errors_and_keeps_most_right_labels(flows, name):
    split = split_table(labelled(flows), None, seed=0)
    given = split.noisy(Noise("uniform", 20))
    cleaned = COMPARED_METHODS[name].load()(split.task(given, 0))
    wrong = given != split.truth
    assert ((cleaned != split.truth) & (cleaned != -1)).sum() < wrong.sum() / 3
    assert (cleaned == given)[~wrong].mean() > 0.8


def test_combined_gives_the_labels_that_accepting_a_scan_would(flows):
    split = split_table(labelled(flows), None, seed=0)
    task = split.task(split.noisy(Noise("uniform", 20)), 0)
    cleaned = COMPARED_METHODS["combined"].load()(task)
    report = ncrt_core.scan(task.table.table.frame, "label", "combined").to_frame()
    accepted = report["proposed"].where(report["status"] == "noisy", report["label"])
    assert (np.array(split.names)[cleaned] == accepted).all()


@pytest.fixture
def overlapping(monkeypatch):
    """Two classes with no gap between them, so that each step of SilentSentinel matters."""
    from ncrt_core.methods.papers.network import Schedule

    monkeypatch.setattr("ncrt_core.methods.papers.classifiers.CO_TEACHING", Schedule(1, 30, 30))
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(800, 4))).add_prefix("size")
    split = split_table(labelled(rows.assign(label=np.where(rows["size0"] > 0, "a", "b"))), None, 0)
    task = split.task(split.truth, 0)
    return lambda name, **options: COMPARED_METHODS[name].load()(task, **options)


def test_each_ablation_changes_the_outcome(overlapping):
    whole, unscreened = overlapping("sentinel-paper"), overlapping("no-mss")
    assert (whole >= 0).all()
    assert 0 < (unscreened == -1).mean() < 0.8
    assert (unscreened == whole)[unscreened != -1].all()
    assert (overlapping("no-selection") != whole).any()
    assert (overlapping("no-propagation") != whole).any()


def test_the_sweeps_move_the_line_between_the_two_stages(overlapping):
    def left_to_mss(name):
        return overlapping(name, without="screening") == -1

    assert (left_to_mss("anchors-10") != left_to_mss("anchors-30")).any()
    assert left_to_mss("d-90").sum() > left_to_mss("d-70").sum()


@pytest.mark.parametrize(("rate", "classes"), [(0, 3), (0.2, 2), (0.4, 10)])
def test_incvs_noise_rate_solves_its_equation(rate, classes):
    assert noise_rate((1 - rate) ** 2 + rate**2 / (classes - 1), classes) == pytest.approx(rate)


@pytest.mark.parametrize(("plus", "learnt"), [(False, [True, True]), (True, [False, True])])
def test_co_teaching_plus_learns_only_where_the_networks_disagree(plus, learnt):
    first = torch.tensor([[2.0, 0], [2, 0]], requires_grad=True)
    taught_loss(first, torch.tensor([[2.0, 0], [0, 2]]), torch.tensor([0, 0]), 1, plus).backward()
    assert first.grad.any(dim=1).tolist() == learnt


def test_the_presets_cover_every_method():
    assert {name for p in PRESETS.values() for name in p.grid.checked().methods} == set(
        COMPARED_METHODS
    )
