"""`ncrt` and `sentinel` on public tables. With `-s`, prints the figures of docs/papers.md."""

from functools import cache, partial

import numpy as np
import pytest

from ncrt_core.features.encoding import fit_encoding
from ncrt_core.methods.base import MethodConfig
from ncrt_core.methods.papers.ncrt import Ncrt
from ncrt_core.methods.papers.sentinel import Sentinel
from ncrt_core.methods.triage import Status, triage
from tests.helpers import opened

ROWS = 10_000
FILES = {"nsl": "nsl-kdd/KDDTrain+_20Percent.txt", "cic": "cic-ids2017/cicids2017_sample_raw79.csv"}
BUILDS = {"ncrt": Ncrt, "sentinel": Sentinel, "published": partial(Sentinel, paper_anchors=True)}

both_methods = pytest.mark.parametrize("method", ["ncrt", "sentinel"])
both_tables = pytest.mark.parametrize("table", FILES)


@cache
def load(path, grouping):
    data = opened(path, grouping=grouping)
    return data.features, data.families.of_label[data.labels.codes], len(data.families.names)


@pytest.fixture
def wrong(public_data):
    """The percentages of wrong labels: given, after the noisy rows move, and if every row did."""

    def measure(method, table, noise="uniform", rate=0.0, seed=1, grouping="family"):
        features, truth, classes = load(public_data / FILES[table], grouping)
        rng = np.random.default_rng(seed)
        picked = rng.permutation(len(truth))[:ROWS]
        features, truth = features.iloc[picked], truth[picked]
        others = {
            "uniform": (truth + rng.integers(1, classes, ROWS)) % classes,
            "missed": np.bincount(truth).argmax(),  # benign, in both tables
        }
        given = np.where(rng.random(ROWS) < rate, others[noise], truth)

        rows = fit_encoding(features).apply(features)
        fitted = BUILDS[method](MethodConfig(classes, seed))
        fitted.fit(rows, given, np.zeros(ROWS, bool))
        scores = fitted.score(rows, given, np.arange(ROWS))
        proposal, confidence = scores.probabilities.argmax(axis=1), scores.probabilities.max(axis=1)
        status = triage(
            given, proposal, scores.entropy, scores.support, confidence, fitted.suggested
        )
        fixed = np.where(status == Status.NOISY, proposal, given)
        return [100 * (labels != truth).mean() for labels in (given, fixed, proposal)]

    return measure


@both_methods
@both_tables
def test_a_fifth_of_labels_wrong_becomes_under_three_percent(wrong, method, table):
    given, left, _ = wrong(method, table, "uniform", 0.2)
    assert given > 19
    assert left < 3


@both_methods
@both_tables
@pytest.mark.parametrize(("grouping", "seed"), [("family", 1), ("detailed", 2)])
def test_under_one_percent_of_right_labels_change(wrong, method, table, grouping, seed):
    assert wrong(method, table, seed=seed, grouping=grouping)[1] < 1


@pytest.mark.parametrize(
    ("method", "noise", "rate", "bar"),
    [
        ("ncrt", "uniform", 0.5, 5.45),
        ("ncrt", "missed", 0.5, 15.29),
        ("sentinel", "uniform", 0.4, 9.56),
        ("sentinel", "missed", 0.4, 8.75),
    ],
)
def test_heavy_noise_falls_under_the_bar_and_by_half_at_least(wrong, method, noise, rate, bar):
    given, left, _ = wrong(method, "cic", noise, rate)
    assert left <= min(bar, given / 2)


@both_tables
def test_the_published_anchors_overturn_many_right_labels(wrong, table):
    """The reason that they are not the default."""
    assert wrong("published", table)[2] > 5


@both_tables
def test_as_many_anchors_drawn_by_lot_overturn_few(wrong, table, monkeypatch):
    """So the harm comes from where the lowest losses lie, not from the later steps."""
    lot = np.random.default_rng(0).random(ROWS) < 0.2
    monkeypatch.setattr("ncrt_core.methods.papers.sentinel.class_anchors", lambda *_: lot)
    assert wrong("published", table)[2] < 2
