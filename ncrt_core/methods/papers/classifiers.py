"""SilentSentinel's networks: one warmed up on the given labels, and two that teach each other."""

from math import ceil

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.methods.papers.network import Report, Schedule, perceptron, tensor, train

HIDDEN = (100, 100, 32)
# Stops early, when the network has learnt the classes but not yet the wrong labels.
WARM_UP = Schedule(epochs=5, min_steps=200, max_steps=2000)
CO_TEACHING = Schedule(epochs=100, min_steps=200, max_steps=1000)
RAMP = 0.1  # R(t) falls over the first 10 of 100 epochs


def train_classifier(
    rows: FloatMatrix,
    labels: IntVector,
    classes: int,
    schedule: Schedule,
    rng: np.random.Generator,
    report: Report | None = None,
) -> nn.Sequential:
    network = perceptron([rows.shape[1], *HIDDEN, classes], rng)
    inputs, targets = tensor(rows), tensor(labels)

    def loss(batch: Tensor, _: float) -> Tensor:
        return cross_entropy(network(inputs[batch]), targets[batch])

    train([network], loss, len(rows), schedule, rng, report)
    return network


def absolute_error(logits: Tensor, targets: Tensor) -> Tensor:
    """MAE: each row's summed distance between its predicted shares and its one-hot label."""
    return 2 * (1 - logits.softmax(dim=1).gather(1, targets[:, None])[:, 0])


def kept_share(noise_rate: float, trained: float) -> float:
    """R(t) = 1 − ε·min(t/10, 1), with t in hundredths of the training."""
    return 1 - noise_rate * min(trained / RAMP, 1)


def exchanged_loss(first: Tensor, second: Tensor, certain: Tensor, share: float) -> Tensor:
    """Each network's mean loss on the `share` of rows that the other finds easiest."""
    count = max(ceil(share * len(first)), 1)

    def easiest(losses: Tensor) -> Tensor:
        return losses.detach().masked_fill(certain, -torch.inf).topk(count, largest=False).indices

    return first[easiest(second)].mean() + second[easiest(first)].mean()


def co_teach(
    rows: FloatMatrix,
    labels: IntVector,
    certain: BoolVector,
    classes: int,
    noise_rate: float,
    rng: np.random.Generator,
    report: Report,
) -> list[nn.Sequential]:
    """MSS: two networks with different starts, so that they do not share their mistakes."""
    pair = [perceptron([rows.shape[1], *HIDDEN, classes], rng) for _ in range(2)]
    inputs, targets, trusted = tensor(rows), tensor(labels), tensor(certain)

    def loss(batch: Tensor, trained: float) -> Tensor:
        first, second = (absolute_error(net(inputs[batch]), targets[batch]) for net in pair)
        return exchanged_loss(first, second, trusted[batch], kept_share(noise_rate, trained))

    # Under MAE, a class that is seldom seen is never learnt: draw all classes equally often.
    train(pair, loss, len(rows), CO_TEACHING, rng, report, odds=1 / np.bincount(labels)[labels])
    return pair
