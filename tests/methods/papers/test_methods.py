"""What `ncrt` and `sentinel` both promise, on small made-up tables."""

import random
from functools import partial

import numpy as np
import pytest
import torch

from ncrt_core.arrays import UNLABELLED
from ncrt_core.methods.base import NEW_ROW, MethodConfig
from ncrt_core.methods.papers.ncrt import Ncrt
from ncrt_core.methods.papers.sentinel import Sentinel
from ncrt_core.methods.triage import Thresholds

pytestmark = pytest.mark.usefixtures("short_co_teaching")
both = pytest.mark.parametrize("build", [Ncrt, Sentinel])


def blobs(size=240, seed=0):
    truth = np.arange(size) % 3
    rows = 4 * np.eye(3, 6)[truth] + 0.5 * np.random.default_rng(seed).normal(size=(size, 6))
    return rows.astype(np.float32), truth


def noisy(truth):
    return np.where(np.arange(len(truth)) % 7 == 0, (truth + 1) % 3, truth)


def fitted(build, rows, labels, config=None, certain=None):
    method = build(config or MethodConfig(3))
    method.fit(rows, labels, np.zeros(len(rows), bool) if certain is None else certain)
    return method, method.score(rows, labels, np.arange(len(rows)))


@both
def test_wrong_and_missing_labels_get_the_true_class(build):
    rows, truth = blobs()
    labels = np.where(np.arange(len(rows)) % 5 == 1, UNLABELLED, noisy(truth))
    method, scores = fitted(build, rows, labels)
    assert (scores.probabilities.argmax(axis=1) == truth).mean() > 0.98
    assert (scores.support[labels != truth] < method.suggested.min_support).mean() > 0.95
    assert not scores.support[labels == UNLABELLED].any()


@both
def test_new_rows_are_judged_the_same_whole_or_by_parts(build):
    rows, truth = blobs()
    method, _ = fitted(build, rows, noisy(truth))
    new, new_truth = blobs(60, seed=1)
    labels, reference = noisy(new_truth), np.full(60, NEW_ROW)
    whole = method.score(new, labels, reference)
    np.testing.assert_array_equal(whole.probabilities.argmax(axis=1), new_truth)
    np.testing.assert_array_equal(whole.support > 0.5, labels == new_truth)
    mixed = method.score(np.r_[rows[:1], new[:7]], np.r_[0, labels[:7]], np.r_[0, reference[:7]])
    np.testing.assert_allclose(mixed.probabilities[1:], whole.probabilities[:7], atol=1e-4)


@both
def test_a_reference_row_does_not_vote_for_itself(build):
    rows, labels = np.repeat(np.eye(2, dtype=np.float32), 40, axis=0), np.repeat([0, 1], 40)
    labels[0] = 2
    method, scores = fitted(build, rows, labels, certain=labels == 2)
    assert scores.support[0] == pytest.approx(0, abs=1e-9)
    as_new = method.score(rows[:1], labels[:1], np.array([NEW_ROW]))
    assert as_new.support[0] == pytest.approx(1 / 40)


@both
def test_certain_rows_keep_their_say_where_they_are_outvoted(build):
    rows, labels = np.repeat(np.eye(2, dtype=np.float32), 50, axis=0), np.repeat([0, 1], 50)
    labels[:5] = 1
    config = MethodConfig(2)
    doubted, trusted = (
        fitted(build, rows, labels, config, np.arange(100) < certain)[1] for certain in (0, 5)
    )
    assert doubted.probabilities[10, 1] < 0.01
    assert trusted.probabilities[10, 1] == pytest.approx(5 / 49, abs=0.02)


@both
def test_half_of_an_attack_labelled_benign_is_recovered(build):
    rows, truth = blobs(900)
    labels = np.where(np.random.default_rng(0).random(900) < 0.5, 0, truth)
    _, scores = fitted(build, rows, labels)
    assert (scores.probabilities.argmax(axis=1) == truth)[labels != truth].mean() > 0.75


@both
def test_a_seed_fixes_the_result_and_global_state_is_left_alone(build):
    def global_state():
        numpy_state = np.random.get_state()  # noqa: NPY002
        numpy_place = numpy_state[1].tolist(), numpy_state[2]
        return (
            random.getstate(),
            numpy_place,
            torch.get_rng_state().tolist(),
            torch.get_num_threads(),
        )

    rows, before = np.random.default_rng(0).normal(size=(90, 4)).astype(np.float32), global_state()
    first, again, other = (
        fitted(build, rows, np.arange(90) % 3, MethodConfig(3, seed))[1].probabilities
        for seed in (5, 5, 6)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)
    assert global_state() == before


@both
def test_progress_names_its_stages_and_rises_to_one(build):
    calls = []
    fitted(build, *blobs(), MethodConfig(3, progress=lambda *call: calls.append(call)))
    stages, shares = zip(*calls, strict=True)
    assert len(set(stages)) == 4
    assert list(shares) == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_ncrt_propagates_from_the_analysts_thresholds():
    rows, labels = np.repeat(np.eye(2, dtype=np.float32), 50, axis=0), np.repeat([0, 1], 50)
    labels[:5] = 1
    _, scores = fitted(Ncrt, rows, labels, MethodConfig(2, thresholds=Thresholds(1, 0, 0)))
    assert scores.probabilities[10, 1] == pytest.approx(5 / 49, abs=0.02)  # θp = 0 clamps every row


def test_sentinel_hands_the_rows_under_the_analysts_confidence_to_its_networks():
    rows = np.random.default_rng(0).normal(size=(200, 2)).astype(np.float32)
    labels = (rows[:, 0] > 0).astype(int)
    _, scores = fitted(Sentinel, rows, labels, MethodConfig(2, thresholds=Thresholds(1, 0.5, 0.95)))
    from_graph = scores.probabilities[np.arange(200), labels] == scores.support
    top_share = np.maximum(scores.support, 1 - scores.support)
    assert ((top_share > 0.8) & (top_share < 0.95)).any()
    np.testing.assert_array_equal(from_graph, top_share >= 0.95)


def test_sentinel_heeds_the_analysts_entropy_and_support_too():
    rows, truth = blobs()
    labels = noisy(truth)

    def rerun(max_entropy, min_support):
        return fitted(
            Sentinel, rows, labels, MethodConfig(3, 0, Thresholds(max_entropy, min_support, 0))
        )

    assert (rerun(1, 0.6)[0].final_labels == truth).mean() > 0.97
    np.testing.assert_array_equal(rerun(1, 0)[0].final_labels, labels)  # θp = 0: all are clean

    rows = np.random.default_rng(0).normal(size=rows.shape).astype(np.float32)
    _, scores = rerun(0.5, 0.6)
    from_graph = scores.probabilities[np.arange(len(labels)), labels] == scores.support
    np.testing.assert_array_equal(from_graph, scores.entropy <= 0.5)
    assert 0 < from_graph.mean() < 1


def awkward_tables():
    rows, truth = blobs(150)
    return {
        "two classes": (rows, truth % 2, 2),
        "fifty classes": (rows, np.arange(150) % 50, 50),
        "a class of one row and one of none": (rows, np.r_[4, truth[1:]], 5),
        "ten rows": (rows[:10], truth[:10], 3),
        "two rows": (rows[:2], truth[:2], 2),
        "mostly identical": (np.r_[rows[:4], np.ones((146, 6), np.float32)], truth, 3),
        "wholly identical": (np.ones((150, 6), np.float32), truth, 3),
        "one constant column": (np.zeros((150, 1), np.float32), truth, 3),
        "no labels": (rows, np.full(150, UNLABELLED), 3),
    }


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("build", [Ncrt, Sentinel, partial(Sentinel, paper_anchors=True)])
@pytest.mark.parametrize("name", awkward_tables())
def test_awkward_tables_give_proper_scores(build, name):
    rows, labels, classes = awkward_tables()[name]
    method, own = fitted(build, rows, labels, MethodConfig(classes))
    for scores in own, method.score(rows + 50, labels, np.full(len(rows), NEW_ROW)):
        np.testing.assert_allclose(scores.probabilities.sum(axis=1), 1)
        for values in scores.entropy, scores.support, scores.probabilities:
            assert ((values >= 0) & (values <= 1)).all()
    assert np.isfinite(method.embed(rows)).all()
    assert all(0 <= value == round(value, 2) <= 1 for value in vars(method.suggested).values())
