import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.review.health import assess, find_conflicting_duplicates, looks_like
from tests.helpers import labelled


def clusters(rows, flip, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 2, rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)) + 8 * truth[:, None]).add_prefix("f")
    return frame.assign(
        label=np.array(["benign", "dos"])[truth ^ (rng.random(rows) < np.take(flip, truth))]
    )


def test_the_estimate_finds_the_noise_that_was_put_in():
    health = assess(ncrt_core.scan(clusters(4000, [0, 0.2])))
    assert health.wrong == pytest.approx(0.1, abs=0.015)
    np.testing.assert_allclose(health.transition, [[1, 0], [0.2, 0.8]], atol=0.03)
    assert health.doubts == []


def test_the_heat_map_is_the_matrix_that_the_method_used():
    fitted = FittedScan(labelled(clusters(4000, [0, 0.2])), ScanConfig())
    np.testing.assert_array_equal(assess(fitted.result).transition, fitted.method.noise.matrix)


def test_held_out_rows_are_not_counted():
    parts = clusters(2000, [0, 0]).assign(split="train"), clusters(500, [0.4, 0.4], 1)
    health = assess(ncrt_core.scan(pd.concat(parts).fillna("test"), holdout="split=test"))
    assert health.classes["rows"].sum() == 2000
    assert health.wrong < 0.001


@pytest.mark.parametrize(
    ("rows", "flip", "doubt"), [(100, 0.1, "too few"), (4000, 0.46, "limit|overlap")]
)
def test_an_estimate_that_cannot_be_trusted_says_so(rows, flip, doubt):
    health = assess(ncrt_core.scan(clusters(rows, [flip, flip])))
    assert pd.Series(health.doubts).str.contains(doubt).any()


def test_identical_rows_with_a_steady_mix_of_labels_are_shown_together():
    same = pd.DataFrame({"f0": np.repeat([30.0, 40, 50], 60), "f1": -20.0, "f2": 5.0})
    frame = pd.concat(
        [clusters(2000, [0, 0]), same.assign(label=np.resize(["benign", "dos", "dos"], 180))]
    )
    result = ncrt_core.scan(frame)
    (conflict,) = find_conflicting_duplicates(result, result.status())
    assert (conflict.labels, conflict.sets) == (("benign", "dos"), 3)
    assert conflict.rows.min() >= 2000
    classes = assess(result).classes.set_index("class")
    assert classes["conflicting"].to_dict() == {"benign": 60, "dos": 120}
    assert (classes["rows"] - classes["distinct"]).to_dict() == {"benign": 57, "dos": 117}


@pytest.mark.parametrize("flip", [[0.1, 0.1], [0.1, 0]], ids=["proposed", "kept"])
def test_looks_like_counts_the_rows_that_lie_in_another_class(flip):
    frame = clusters(2000, flip)
    result = ncrt_core.scan(frame)
    strays = frame.assign(lies_in=np.where(frame["f0"] > 4, "dos", "benign")).query(
        "label != lies_in"
    )
    counts = looks_like(result, result.status()).stack()
    assert counts[counts > 0].to_dict() == strays.value_counts(["label", "lies_in"]).to_dict()
