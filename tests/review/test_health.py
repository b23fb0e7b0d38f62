import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.review.health import assess, class_health, looks_like
from tests.helpers import labelled


def clusters(rows, flip, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 2, rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)) + 8 * truth[:, None]).add_prefix("f")
    return frame.assign(
        label=np.array(["benign", "dos"])[truth ^ (rng.random(rows) < np.take(flip, truth))]
    )


def test_the_estimate_finds_the_noise_that_was_put_in():
    frame = clusters(4000, [0, 0.2])
    result = ncrt_core.scan(frame)
    health, classes = assess(result), class_health(result, result.status())
    flipped = len(frame.query("label == 'benign' and f0 > 4"))
    assert classes["class"].tolist() == ["benign", "dos"]
    np.testing.assert_allclose(classes[["noisy", "wrong"]], [[flipped] * 2, [0, 0]], atol=20)
    np.testing.assert_allclose(health.confusions, [[1, 0], [0.2, 0.8]], atol=0.03)
    assert health.doubts == []


def test_the_heat_map_is_the_matrix_that_the_method_used():
    fitted = FittedScan(labelled(clusters(4000, [0, 0.2])), ScanConfig())
    np.testing.assert_array_equal(assess(fitted.result).confusions, fitted.method.noise.matrix)


def test_held_out_rows_are_not_counted():
    parts = clusters(2000, [0, 0]).assign(split="train"), clusters(500, [0.4, 0.4], 1)
    result = ncrt_core.scan(pd.concat(parts).fillna("test"), holdout="split=test")
    classes = class_health(result, result.status())
    assert classes[["rows", "noisy"]].sum().tolist() == [2000, 0]
    assert classes["wrong"].sum() <= 2
    assert assess(result).confusions.empty


@pytest.mark.parametrize(
    ("rows", "flip", "doubt"), [(100, 0.1, "too few"), (4000, 0.46, "limit|overlap")]
)
def test_an_estimate_that_cannot_be_trusted_says_so(rows, flip, doubt):
    health = assess(ncrt_core.scan(clusters(rows, [flip, flip])))
    assert pd.Series(health.doubts).str.contains(doubt).any()


@pytest.mark.parametrize("flip", [[0.1, 0.1], [0.1, 0]], ids=["proposed", "kept"])
def test_looks_like_counts_the_rows_that_lie_in_another_class(flip):
    frame = clusters(2000, flip)
    result = ncrt_core.scan(frame)
    strays = frame.assign(lies_in=np.where(frame["f0"] > 4, "dos", "benign")).query(
        "label != lies_in"
    )
    counts = looks_like(result, result.status()).stack()
    assert counts[counts > 0].to_dict() == strays.value_counts(["label", "lies_in"]).to_dict()
