import numpy as np

from ncrt_core.arrays import UNLABELLED, normalise, one_hot
from ncrt_core.methods.papers.graph import propagate


def test_a_row_with_no_label_casts_no_vote_and_no_vote_gives_even_shares():
    votes = one_hot(np.array([1, UNLABELLED]), 2)
    assert votes.tolist() == [[0, 1], [0, 0]]
    assert normalise(votes).tolist() == [[0, 1], [0.5, 0.5]]


def test_propagation_converges_on_the_closed_form_solution():
    rng = np.random.default_rng(0)
    walk = rng.dirichlet(np.full(30, 0.2), 30)
    clamped = np.arange(30) < 12
    start = np.where(clamped[:, None], np.eye(3)[rng.integers(0, 3, 30)], 1 / 3)
    soft = propagate(lambda f: walk @ f, start, clamped, rounds=200)
    solved = np.linalg.solve(np.eye(18) - walk[12:, 12:], walk[12:, :12] @ start[:12])
    np.testing.assert_allclose(soft, np.concatenate([start[:12], solved]), atol=1e-3)
