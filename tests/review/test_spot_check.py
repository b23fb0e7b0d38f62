import numpy as np
import pytest
from scipy.stats import binomtest

from ncrt_core.review.decisions import Decided
from ncrt_core.review.spot_check import Sample, draw_sample, estimate_error


def population(sizes):
    codes = np.repeat(np.arange(len(sizes)), sizes)
    return Decided(
        tuple(map(str, range(len(sizes)))), codes, codes, np.zeros_like(codes), codes < 0, codes < 0
    )


def draw(decided, seed=0):
    return draw_sample(decided, np.zeros(len(decided.label), dtype=bool), 200, seed)


@pytest.mark.parametrize("answered", [200, 40])
@pytest.mark.parametrize(
    ("sizes", "rates"),
    [
        ([8000, 1500, 480, 20], [0.05, 0.05, 0.05, 0.05]),
        ([8000, 1500, 480, 20], [0.002, 0, 0, 0]),
        ([8000, 1500, 480, 20], [0.0, 0.3, 0.6, 1.0]),
        ([8000, 1500, 480, 20], [0.2, 0, 0, 0]),
        ([5000, 5000], [0.5, 0.5]),
        ([6000] + [100] * 40, [0.01] + [0.2] * 40),
    ],
)
def test_the_interval_holds_the_true_error_95_times_in_100(sizes, rates, answered):
    decided = population(sizes)
    wrong = np.random.default_rng(0).random(sum(sizes)) < np.repeat(rates, sizes)
    covered = 0
    for seed in range(300):
        sample = draw(decided, seed)
        found = estimate_error(sample, {row: bool(wrong[row]) for row in sample.rows[:answered]})
        covered += found.low <= wrong.mean() <= found.high
    assert binomtest(int(covered), 300, 0.95, alternative="less").pvalue > 0.01


def test_with_one_class_it_is_the_exact_binomial_interval():
    sample = Sample(tuple(range(100)), ("a",) * 100, {"a": 10_000})
    found = estimate_error(sample, {row: row < 7 for row in range(100)})
    assert (found.low, found.high) == pytest.approx(binomtest(7, 100).proportion_ci())
    assert found.error == pytest.approx(0.07)


def test_a_sample_reaches_every_class_and_vouches_for_those_it_saw_enough_of():
    decided = population([9000, 900, 97, 3])
    sample = draw(decided)
    assert len(set(sample.rows)) == 200
    answers = {row: None if decided.label[row] == 2 else False for row in sample.rows}
    found = estimate_error(sample, answers)
    assert found.cannot_vouch_for == ["2"]
    assert found.high < 0.06


def test_no_answers_give_no_estimate():
    assert estimate_error(draw(population([5, 5])), {}) is None
