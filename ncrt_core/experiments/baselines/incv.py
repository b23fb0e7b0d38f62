"""INCV: a row is selected when a network that has not seen it predicts its label."""

import numpy as np

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.experiments.baselines.plain import warm_up
from ncrt_core.experiments.task import Task
from ncrt_core.methods.base import support
from ncrt_core.methods.papers.network import predict_probabilities

ROUNDS = 4


def noise_rate(agreement: float, classes: int) -> float:
    """The smaller e with agreement = (1 − e)² + e² / (C − 1); chance's, if there is none."""
    chance = (classes - 1) / classes
    return chance * (1 - max(1 - (1 - agreement) / chance, 0) ** 0.5)


def incv(task: Task) -> IntVector:
    rng, labels = np.random.default_rng(task.seed), task.labels
    selected, candidates, rate = np.zeros(len(labels), dtype=bool), np.arange(len(labels)), None
    for _ in range(ROUNDS):
        if len(candidates) < 2:
            break
        halves = np.array_split(rng.permutation(candidates), 2)
        networks = [warm_up(task, rng, np.r_[np.flatnonzero(selected), half]) for half in halves]
        candidates = np.concatenate(halves[::-1])
        shares = np.concatenate(
            [
                predict_probabilities(n, task.rows[half])
                for n, half in zip(networks, halves[::-1], strict=True)
            ]
        )
        agreed = shares.argmax(axis=1) == labels[candidates]
        rate = noise_rate(agreed.mean(), task.classes) if rate is None else rate
        selected[candidates[agreed]] = True
        # For each row selected, e / (1 − e) of the largest-loss rows leave the candidates for good.
        hardest_first = np.argsort(support(shares, labels[candidates])[~agreed])
        candidates = candidates[~agreed][hardest_first][int(agreed.sum() * rate / (1 - rate)) :]
    return np.where(selected, labels, UNLABELLED)
