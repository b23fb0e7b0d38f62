from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.pipeline.injection.noise import (
    Noise,
    inject_noise,
    injected_matrix,
    noisy_codes,
    parse_noise,
)
from ncrt_core.pipeline.injection.recovery import measure_recovery
from tests.helpers import labelled, made_up_result


def table(*names):
    return labelled(pd.DataFrame({"x": np.arange(30_000) % 7, "label": np.resize(names, 30_000)}))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("uniform", [[0.6, 0.2, 0.2], [0.2, 0.6, 0.2], [0.2, 0.2, 0.6]]),
        ("missed", [[1, 0, 0], [0.4, 0.6, 0], [0.4, 0, 0.6]]),
        ("swap", [[0.6, 0.2, 0.2], [0.4, 0.6, 0], [0.4, 0, 0.6]]),
        ("missed+uniform", [[0.8, 0.1, 0.1], [0.3, 0.6, 0.1], [0.3, 0.1, 0.6]]),
    ],
)
def test_each_kind_has_its_transition_matrix(kind, expected):
    data = table("benign", "dos", "probe")
    noisy = inject_noise(data, Noise(kind, 40))
    cells = noisy.table.frame["label"]
    found = pd.crosstab(data.table.frame["label"], cells, normalize="index")
    np.testing.assert_allclose(found, expected, atol=0.02)
    assert (np.array(noisy.labels.names)[noisy.labels.codes] == cells).all()


def test_a_seed_flips_the_rows_that_stored_decisions_were_made_on():
    found = noisy_codes(np.arange(20) % 4, tuple("abcd"), Noise("uniform", 20, 3))
    assert found.tolist() == [3, 1, 2, 3, 3, 1, 2, 0, 0, 0, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]


def test_boundary_noise_gives_the_rows_nearest_another_class_that_class():
    truth, rows = np.repeat([0, 1], 10), np.arange(20.0)[:, None]
    found = noisy_codes(truth, ("a", "b"), Noise("boundary", 20), rows)
    assert found.tolist() == [0] * 8 + [1, 1, 0, 0] + [1] * 8


def clustered():
    """Benign rows, and an attack in ten tight clusters of 50."""
    rng, cluster = np.random.default_rng(0), np.arange(1000) // 50
    frame = pd.DataFrame({"x": 2.0**cluster * rng.normal(1, 0.001, 1000), "y": cluster % 2})
    return frame.assign(label=np.where(cluster < 10, "benign", "dos")), cluster


@pytest.mark.parametrize("seed", [0, 1])
def test_block_noise_makes_whole_clusters_of_an_attack_benign(seed):
    frame, cluster = clustered()
    cells = inject_noise(labelled(frame), Noise("block", 30, seed)).table.frame["label"]
    benign = (cells == "benign").groupby(cluster).mean()
    assert (benign[:10] == 1).all()
    assert sorted(benign[10:]) == [0] * 7 + [1] * 3


def test_a_mixture_shares_its_rate_among_its_kinds():
    frame, _ = clustered()
    cells = inject_noise(labelled(frame), Noise("boundary+uniform", 40)).table.frame["label"]
    assert (cells != frame["label"]).mean() == pytest.approx(0.4, abs=0.03)


def test_changing_a_columns_role_moves_no_injected_error():
    frame, noise = clustered()[0], Noise("boundary+block", 40)
    plain, changed = (inject_noise(labelled(frame, ignore=names), noise) for names in ((), ("x",)))
    assert (plain.labels.codes == changed.labels.codes).all()


@pytest.mark.parametrize("names", [("attack", "benign", "dos"), (1, 2, 10)])
def test_holding_out_a_whole_class_moves_no_injected_error(names):
    frame = pd.DataFrame({"x": np.arange(300) % 7, "label": np.resize(names, 300)})
    frame["part"] = np.where(frame["label"] == names[0], "test", "train")
    whole, noise = labelled(frame, label="label"), Noise("uniform", 50)
    split = labelled(frame, label="label", holdout=("part=test",))
    expected = np.array(names)[noisy_codes(whole.labels.codes, whole.labels.names, noise)]
    for data in (whole, split):
        assert (inject_noise(data, noise).table.frame["label"] == expected).all()


def test_a_negative_seed_is_refused():
    with pytest.raises(InputError, match="seed"):
        parse_noise("uniform-20", -1)


def test_the_drawn_matrix_has_true_classes_down_the_side_and_the_largest_first():
    truth, given = np.array([0, 1, 1, 1, 1, -1]), np.array([1, 1, 1, 1, 0, -1])
    found = injected_matrix(truth, given, ("rare", "common"))
    assert found.to_dict("index") == {
        "common": {"common": 0.75, "rare": 0.25},
        "rare": {"common": 1, "rare": 0},
    }


def test_noise_that_no_method_could_undo_is_known():
    cases = ("uniform", 70), ("uniform", 80), ("swap", 45), ("swap", 55), ("missed", 90)
    assert [Noise(*case).hides_the_truth(4) for case in cases] == [False, True, False, True, False]


def test_the_seed_decides_which_rows_get_noise():
    data = table("benign", "dos")
    first, same, other = (
        inject_noise(data, Noise("uniform", 20, s)).labels.codes for s in (1, 1, 2)
    )
    assert (first == same).all()
    assert (first != other).any()


def test_rows_with_no_label_are_not_given_one():
    data = table("benign", "dos", "")
    assert (inject_noise(data, Noise("uniform", 100)).labels.codes[2::3] == -1).all()


def test_missed_noise_asks_which_class_is_benign():
    with pytest.raises(InputError, match="--benign"):
        inject_noise(table("red", "blue"), Noise("missed", 10))


@pytest.mark.parametrize(
    "text", ["uniform", "uniform-x", "wild-20", "uniform-101", "swap-nan", "swap+-9", "swap+wild-9"]
)
def test_badly_written_noise_is_refused(text):
    with pytest.raises(InputError):
        parse_noise(text, 0)


def test_recovery_on_a_worked_example():
    data = SimpleNamespace(held_out=np.zeros(6, dtype=bool))
    result = made_up_result([1, 1, 1, 1, 0, 0], proposal=np.array([0, 2, 0, 0, 1, 1]), data=data)
    found = measure_recovery(result, np.zeros(6, dtype=int), status=np.array([1, 1, 2, 0, 1, 0]))
    assert (found.wrong_before, found.wrong_left) == (4, 4)
    assert (found.precision, found.recall) == (2 / 3, 0.5)


def test_a_ramp_flips_the_asked_share_and_fades_with_distance_where_a_boundary_stops():
    place = np.linspace(-1, 1, 4000)
    truth, depth = (place > 0).astype(int), abs(place)
    ramp, cut = (
        noisy_codes(truth, ("a", "b"), Noise(kind, 20), place[:, None]) != truth
        for kind in ("ramp", "boundary")
    )
    assert ramp.mean() == cut.mean() == 0.2
    by_quarter = pd.Series(ramp).groupby(np.ceil(4 * depth)).mean()
    np.testing.assert_allclose(by_quarter, [0.35, 0.25, 0.15, 0.05], atol=0.04)
    assert depth[cut].max() < 0.21
