import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.review.health import assess, find_tangles, looks_like


def clusters(rows, flip, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 2, rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)) + 8 * truth[:, None]).add_prefix("f")
    return frame.assign(
        label=np.array(["a", "b"])[truth ^ (rng.random(rows) < np.take(flip, truth))]
    )


def test_the_estimate_finds_the_noise_that_was_put_in():
    health = assess(ncrt_core.scan(clusters(4000, [0.05, 0.2])).findings)
    assert health.wrong == pytest.approx(0.125, abs=0.015)
    np.testing.assert_allclose(health.transition, [[0.95, 0.05], [0.2, 0.8]], atol=0.03)
    assert health.doubts == []


@pytest.mark.parametrize(
    ("rows", "flip", "doubt"), [(100, 0.1, "too few"), (4000, 0.46, "limit|overlap")]
)
def test_an_estimate_that_cannot_be_trusted_says_so(rows, flip, doubt):
    health = assess(ncrt_core.scan(clusters(rows, [flip, flip])).findings)
    assert pd.Series(health.doubts).str.contains(doubt).any()


def test_identical_rows_with_a_steady_mix_of_labels_are_shown_together():
    same = pd.DataFrame({"f0": np.repeat([30.0, 40, 50], 60), "f1": -20.0, "f2": 5.0})
    frame = pd.concat([clusters(2000, [0, 0]), same.assign(label=np.resize(["a", "b", "b"], 180))])
    result = ncrt_core.scan(frame)
    (tangle,) = find_tangles(result.findings, result.findings.status(result.thresholds))
    assert (tangle.labels, tangle.sets) == (("a", "b"), 3)
    assert tangle.rows.min() >= 2000
    classes = assess(result.findings).classes.set_index("class")
    assert classes["conflicting"].to_dict() == {"a": 60, "b": 120}
    assert (classes["rows"] - classes["distinct"]).to_dict() == {"a": 57, "b": 117}


def test_looks_like_counts_the_reports_doubted_rows():
    result = ncrt_core.scan(clusters(2000, [0.05, 0.2]))
    doubted = result.to_frame().query("status != 'clean' and label != proposed")
    counts = looks_like(result.findings, result.findings.status(result.thresholds)).stack()
    assert counts[counts > 0].to_dict() == doubted.value_counts(["label", "proposed"]).to_dict()
