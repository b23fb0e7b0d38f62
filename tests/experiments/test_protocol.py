import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

from ncrt_core import InputError
from ncrt_core.arrays import spell
from ncrt_core.experiments.api import compare
from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.measures import measure_labels, measure_predictions
from ncrt_core.experiments.split import split_table, training_size
from tests.helpers import labelled

pytestmark = pytest.mark.usefixtures("short_training")


@pytest.mark.parametrize(("rows", "expected"), [(30_000, 10_000), (12_001, 10_000), (5000, 2500)])
def test_training_takes_ten_thousand_rows_or_half_of_a_smaller_table(rows, expected):
    data = labelled(pd.DataFrame({"x": np.arange(rows) % 9, "label": np.resize(["a", "b"], rows)}))
    assert training_size(data, None) == expected


def test_the_split_keeps_class_shares_and_uses_every_labelled_row_once(flows):
    flows.loc[:59, "label"] = ""
    split = split_table(labelled(flows), 600, seed=0)
    assert np.bincount(split.truth).tolist() == [300, 200, 100]
    assert np.bincount(split.test_truth).tolist() == [270, 180, 90]
    assert len(np.unique(np.vstack([split.rows, split.test_rows]), axis=0)) == 1140


def test_nothing_is_fitted_on_test_rows(flows):
    flows["part"] = np.where(flows.index < 600, "train", "test")
    first = split_table(labelled(flows, holdout=("part=test",)), None, seed=0)
    flows.loc[600:, "size0"] *= 1000
    second = split_table(labelled(flows, holdout=("part=test",)), None, seed=0)
    assert (first.rows == second.rows).all()
    assert (first.test_rows != second.test_rows).any()


def test_novel_rows_are_those_with_no_twin_in_training(flows):
    split = split_table(labelled(pd.concat([flows[:300]] * 2, ignore_index=True)), None, seed=0)
    has_twin = (split.test_rows[:, None] == split.rows).all(axis=2).any(axis=1)
    assert 0 < has_twin.mean() < 1
    assert (split.novel == ~has_twin).all()


def test_label_figures_on_a_worked_example():
    truth = np.zeros(8, int)
    given, cleaned = np.array([1, 1, 1, 1, 0, 0, 0, 0]), np.array([0, -1, 2, 1, 1, -1, 0, 0])
    assert measure_labels(truth, given, cleaned) == {
        "wrong_left": 50,
        "removed": 25,
        "kept": 75,
        "precision": 60,
        "recall": 75,
    }


def test_classifier_figures_match_scikit_learns():
    truth, predicted = np.random.default_rng(0).integers(4, size=(2, 500))
    novel = np.arange(500) < 200
    found = measure_predictions(truth, predicted, novel, benign=(2,))
    attack = precision_recall_fscore_support(truth != 2, predicted != 2, average="binary")[:3]
    names = "attack_precision", "attack_recall", "attack_f1"
    assert [found[name] / 100 for name in names] == pytest.approx(attack)
    assert found["macro_f1"] / 100 == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert found["novel_accuracy"] / 100 == pytest.approx((truth == predicted)[:200].mean())


def test_your_own_method_gets_the_noisy_training_rows_and_nothing_else(flows):
    seen = []

    def idle(task):
        seen.append(task)
        return task.labels

    cells = compare(flows, Grid(("missed",), (80,), (), 1), {"idle": idle}).cells
    (task,), figures = seen, cells.set_index("method")
    assert set(vars(task)) == {"rows", "labels", "classes", "seed", "benign", "table"}
    frame, codes = task.table.table.frame, task.table.labels.codes
    assert list(frame) == list(flows)
    assert (frame["label"] == spell(task.table.labels.names, task.labels)).all()
    assert (codes == task.labels).all()
    assert (task.labels == 0).mean() == pytest.approx(0.9, abs=0.03)
    same = ["wrong_left", "accuracy", "macro_f1"]
    assert figures.loc["idle", same].tolist() == figures.loc["noisy-labels", same].tolist()
    assert figures.loc["idle", "accuracy"] < 70
    assert figures.loc["true-labels", "accuracy"] > 99
    assert figures.loc["all-benign", "accuracy"] == 50


def test_a_failing_method_costs_only_its_own_cells(flows):
    def vandal(task):
        task.labels[:] = 0
        raise RuntimeError("out of ideas")

    own = {"vandal": vandal, "short": lambda task: [0], "idle": lambda task: task.labels}
    results = compare(flows, Grid(("uniform",), (20,), (), 1), own)
    failures = {cell.method: error for cell, error in results.failures.items()}
    assert failures.keys() == {"vandal", "short"}
    assert failures["vandal"] == "RuntimeError: out of ideas"
    assert "one label for each of its 600 rows" in failures["short"]
    assert results.cells.set_index("method").loc["idle", "wrong_left"] == pytest.approx(20, abs=4)


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        (Grid(("uniform",), (95,), ("mlp",)), "0 to 90"),
        (Grid(("wild",), (20,), ("mlp",)), "no noise kind"),
        (Grid(("uniform",), (20,), ("magic",)), "no method"),
        (Grid(("uniform",), (), ("mlp",)), "at least one rate"),
        (Grid(("uniform",), (20,), ("mlp",), 0), "seeds"),
        (Grid(("uniform",), (20,), ("mlp",), 1, 1200), "20 to 1,180 training rows"),
    ],
)
def test_a_grid_that_cannot_run_is_refused_before_it_starts(flows, grid, words):
    with pytest.raises(InputError, match=words):
        compare(flows, grid)
