import numpy as np
import pytest

from ncrt_core.methods.papers.network import Schedule, perceptron, train


def batches_seen(rows, schedule, odds=None):
    rng, seen = np.random.default_rng(0), []
    network = perceptron([1, 1], rng)

    def loss(batch, _):
        seen.append(batch.tolist())
        return network[0].weight.sum()

    train([network], loss, rows, schedule, rng, lambda _: None, odds)
    return seen


def test_an_epoch_shows_every_row_once():
    seen = batches_seen(300, Schedule(epochs=2, min_steps=0, max_steps=99))
    assert len(seen) == 6
    for epoch in seen[:3], seen[3:]:
        assert sorted(np.concatenate(epoch)) == list(range(300))


@pytest.mark.parametrize(("rows", "steps"), [(10, 8), (100_000, 20)])
def test_steps_are_bounded_whatever_the_size_of_the_table(rows, steps):
    assert len(batches_seen(rows, Schedule(epochs=5, min_steps=8, max_steps=20))) == steps


def test_rows_are_drawn_by_their_odds():
    odds = np.r_[99.0, np.ones(99)]
    seen = np.concatenate(batches_seen(100, Schedule(20, 0, 99), odds))
    assert (seen == 0).mean() == pytest.approx(0.5, abs=0.04)
