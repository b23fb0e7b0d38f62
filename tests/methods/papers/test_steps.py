"""The steps of `ncrt` and `sentinel`, against worked examples and brute force."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from ncrt_core.arrays import UNLABELLED
from ncrt_core.methods.base import MethodConfig
from ncrt_core.methods.papers.anchors import class_anchors, local_anchors
from ncrt_core.methods.papers.classifiers import absolute_error, exchanged_loss, kept_share
from ncrt_core.methods.papers.graph import UniqueRowGraph
from ncrt_core.methods.papers.ncrt import Ncrt, looks_noisy
from ncrt_core.methods.papers.sentinel import Sentinel, only_confidence, settled, spread_anchors
from ncrt_core.methods.papers.votes import (
    NeighbourVote,
    suggest_entropy,
    suggest_support,
    vote_weights,
)
from ncrt_core.methods.triage import Thresholds


def two_classes(share_of_first):
    return np.c_[share_of_first, 1 - np.array(share_of_first)]


def nearest(distances, counts):
    rank = distances.argsort().argsort()
    return (rank >= 1) & (rank <= np.reshape(counts, (-1, 1)))


def gaussian_edges(distances, listed, scale):
    weights = listed * np.exp(-0.5 * (distances / scale[:, None]) ** 2)
    return np.maximum(weights, weights.T)


def test_ncrt_matches_a_dense_version_on_its_own_features():
    rng = np.random.default_rng(0)
    rows, labels = rng.normal(size=(45, 2)).astype(np.float32), np.arange(45) % 3
    method = Ncrt(MethodConfig(3, thresholds=Thresholds(0.95, 0.3, 0)))
    method.fit(rows, labels, np.zeros(45, bool))
    points, votes = method.embed(rows), np.eye(3)[labels]
    assert points.shape == (45, 128)

    distances = np.sqrt(2 * cdist(points, points, "cosine").clip(0))
    radii = np.sort(distances)[:, 10]
    density = (distances <= np.median(radii) + 1e-9).sum(axis=1)
    listed = nearest(distances, np.floor(15 * density / density.mean()).clip(10, 50))
    shares = listed @ votes / listed.sum(axis=1, keepdims=True)
    entropy = -(shares * np.log(shares + 1e-300)).sum(axis=1) / np.log(3)
    support = shares[np.arange(45), labels]
    noisy = (entropy <= 0.95) & (support < 0.3)
    assert 0 < noisy.sum() < 45
    walk = gaussian_edges(distances, listed, radii)
    walk /= walk.sum(axis=1, keepdims=True)
    soft = np.where(noisy[:, None], 1 / 3, votes)
    for _ in range(100):
        soft[noisy] = (walk @ soft)[noisy]

    scores = method.score(rows, labels, np.arange(45))
    np.testing.assert_allclose(scores.support, support)
    np.testing.assert_allclose(scores.entropy, entropy, atol=1e-9)
    np.testing.assert_allclose(scores.probabilities, walk @ soft, atol=1e-3)


def test_only_an_unsupported_row_among_agreeing_neighbours_looks_noisy():
    shares = two_classes([0.9, 0.05, 0.35])  # clean, noisy, hard
    noisy = looks_noisy(NeighbourVote(shares, shares), np.zeros(3, int), Thresholds(0.5, 0.5, 0))
    assert noisy.tolist() == [False, True, False]


def test_a_class_that_lost_half_its_labels_votes_double_and_a_rare_one_does_not():
    labels = np.repeat([0, 1, 2], [50, 50, 5])
    shares = np.array([[1, 0, 0], [0.5, 0.5, 0], [0.6, 0, 0.4]])[labels]
    assert vote_weights(shares, labels).tolist() == [1, 2, 1]


def test_suggested_entropy_rises_with_the_tables_mixing():
    assert suggest_entropy(np.tile([1.0, 0, 0, 0], (9, 1))) == 0.2
    assert suggest_entropy(np.tile([0.5, 0.5, 0, 0], (9, 1))) == 0.7


def test_suggested_support_passes_typical_rows_but_not_outvoted_ones():
    shares = two_classes(np.repeat([0.55, 0.45], [60, 40]))
    assert 0.45 < suggest_support(NeighbourVote(shares, shares), np.zeros(100, int)) <= 0.55


def test_the_papers_anchors_are_the_lowest_loss_fifth_of_each_class():
    labels = np.repeat([0, 1, UNLABELLED], [10, 5, 1])
    anchors = class_anchors(two_classes(np.linspace(0.1, 0.9, 16)), labels)
    assert np.flatnonzero(anchors).tolist() == [8, 9, 10]


def test_a_local_anchor_needs_its_neighbours_more_than_the_network():
    predicted, around = two_classes([0.0, 1.0, 0.9]), two_classes([0.9, 0.1, 0.45])
    anchors = local_anchors(predicted, around, np.zeros(3, int), np.ones(2))
    assert anchors.tolist() == [True, False, True]


def test_anchors_spread_as_ten_rounds_of_the_symmetric_operator():
    rng = np.random.default_rng(0)
    rows, anchors = rng.normal(size=(80, 3)), np.arange(80) < 16
    start = np.eye(3)[rng.integers(0, 3, 80)] * anchors[:, None]
    distances = cdist(rows, rows)
    edges = gaussian_edges(distances, nearest(distances, 5), np.sort(distances)[:, 10] / 2)
    root = np.diag((edges.sum(axis=1) + 1) ** -0.5)
    soft = start.copy()
    for _ in range(10):
        soft[~anchors] = (root @ (edges + np.eye(80)) @ root @ soft)[~anchors]
    _, heard = spread_anchors(UniqueRowGraph(rows, lambda same: same, 30, seed=0), start)
    np.testing.assert_allclose(heard, edges @ root @ soft, atol=1e-9)


def test_a_row_is_settled_from_a_share_of_d_and_never_if_no_anchor_reached_it():
    heard = np.array([[4.0, 1.0], [3.0, 1.0], [0.0, 0.0]])
    assert settled(heard, only_confidence(0.8)).tolist() == [True, False, False]
    assert settled(heard, only_confidence(0)).tolist() == [True, True, False]


def test_mae_is_the_distance_from_the_one_hot_label():
    logits = torch.tensor([[0.7, 0.2, 0.1]]).log()
    assert absolute_error(logits, torch.tensor([1])).item() == pytest.approx(0.7 + 0.8 + 0.1)


def test_the_kept_share_falls_by_the_noise_rate_over_ten_epochs():
    kept = [kept_share(0.4, epoch / 100) for epoch in (0, 5, 10, 99)]
    assert kept == pytest.approx([1, 0.8, 0.6, 0.6])


@pytest.mark.parametrize(("certain", "expected"), [(None, 3.5 + 35), (0, 2.5 + 35)])
def test_each_network_learns_from_certain_rows_and_the_others_easiest(certain, expected):
    first, second = torch.tensor([1.0, 2, 3, 4]), torch.tensor([40.0, 30, 20, 10])
    trusted = torch.tensor([row == certain for row in range(4)])
    assert exchanged_loss(first, second, trusted, 0.5).item() == expected


def test_the_noise_rate_is_estimated_from_the_labels_alone():
    truth = np.arange(600) % 3
    rows = np.eye(3)[truth] + 0.1 * np.random.default_rng(0).normal(size=(600, 3))
    method = Sentinel(MethodConfig(3))
    method.fit(rows, np.where(np.arange(600) < 120, (truth + 1) % 3, truth), np.zeros(600, bool))
    assert method.noise_rate == pytest.approx(0.2, abs=0.02)
