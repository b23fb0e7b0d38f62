import numpy as np
import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.pipeline.metrics import Errors, measure_recovery
from ncrt_core.pipeline.noise import Noise, parse_noise, spoil
from tests.helpers import labelled


def table(*names):
    return labelled(pd.DataFrame({"x": np.arange(30_000) % 7, "label": np.resize(names, 30_000)}))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("uniform", [[0.6, 0.2, 0.2], [0.2, 0.6, 0.2], [0.2, 0.2, 0.6]]),
        ("missed", [[1, 0, 0], [0.4, 0.6, 0], [0.4, 0, 0.6]]),
        ("swap", [[0.6, 0.2, 0.2], [0.4, 0.6, 0], [0.4, 0, 0.6]]),
    ],
)
def test_each_kind_has_its_transition_matrix(kind, expected):
    data = table("benign", "dos", "probe")
    spoiled = spoil(data, Noise(kind, 40))
    cells = spoiled.table.frame["label"]
    found = pd.crosstab(data.table.frame["label"], cells, normalize="index")
    np.testing.assert_allclose(found, expected, atol=0.02)
    assert (np.array(spoiled.labels.names)[spoiled.labels.codes] == cells).all()


def test_the_seed_decides_which_rows_are_spoiled():
    data = table("benign", "dos")
    first, same, other = (spoil(data, Noise("uniform", 20, s)).labels.codes for s in (1, 1, 2))
    assert (first == same).all()
    assert (first != other).any()


def test_rows_with_no_label_are_not_given_one():
    data = table("benign", "dos", "")
    assert (spoil(data, Noise("uniform", 100)).labels.codes[2::3] == -1).all()


def test_missed_noise_asks_which_class_is_benign():
    with pytest.raises(InputError, match="--benign"):
        spoil(table("red", "blue"), Noise("missed", 10))


@pytest.mark.parametrize("text", ["uniform", "uniform-x", "wild-20", "uniform-101", "swap-nan"])
def test_badly_written_noise_is_refused(text):
    with pytest.raises(InputError):
        parse_noise(text, 0)


def test_recovery_on_a_worked_example():
    wrong = np.array([1, 1, 1, 1, 0, 0], dtype=bool)
    proposal_wrong = np.array([0, 1, 0, 0, 1, 1], dtype=bool)
    found = measure_recovery(Errors(wrong, proposal_wrong), status=np.array([1, 1, 2, 0, 1, 0]))
    assert (found.wrong_before, found.wrong_left) == (4, 4)
    assert (found.precision, found.recall) == (2 / 3, 0.5)
