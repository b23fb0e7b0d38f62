"""Co-teaching and Co-teaching+: two networks, each learning the other's small-loss rows."""

from math import ceil

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.experiments.baselines.plain import warm_up
from ncrt_core.experiments.task import Task
from ncrt_core.methods.base import support
from ncrt_core.methods.papers import classifiers
from ncrt_core.methods.papers.network import (
    outputs,
    perceptron,
    predict_probabilities,
    tensor,
    train,
)


def taught_loss(first: Tensor, second: Tensor, targets: Tensor, share: float, plus: bool) -> Tensor:
    """From the two networks' logits. With `plus`, only rows on which they disagree count."""
    disputed = first.argmax(dim=1) != second.argmax(dim=1)
    if plus and disputed.any():
        first, second, targets = first[disputed], second[disputed], targets[disputed]
    one, other = (cross_entropy(logits, targets, reduction="none") for logits in (first, second))
    return classifiers.exchanged_loss(
        one, other, torch.zeros_like(targets, dtype=torch.bool), share
    )


def co_teaching(task: Task, plus: bool = False) -> IntVector:
    """Keeps the 1 − ε of rows that the trained pair finds easiest."""
    rng = np.random.default_rng(task.seed)
    # Both papers take ε as known. Here it is the share of labels that a short training disputes.
    rate = float((outputs(warm_up(task, rng), task.rows).argmax(axis=1) != task.labels).mean())
    pair = [
        perceptron([task.rows.shape[1], *classifiers.HIDDEN, task.classes], rng) for _ in range(2)
    ]
    inputs, targets = tensor(task.rows), tensor(task.labels)

    def loss(batch: Tensor, trained: float) -> Tensor:
        first, second = (network(inputs[batch]) for network in pair)
        share = classifiers.kept_share(rate, trained)
        return taught_loss(
            first, second, targets[batch], share, plus and trained > classifiers.RAMP
        )

    train(pair, loss, len(task.rows), classifiers.CO_TEACHING, rng)
    ease = support(
        np.mean([predict_probabilities(net, task.rows) for net in pair], axis=0), task.labels
    )
    labels = task.labels.copy()
    labels[np.argsort(-ease)[ceil((1 - rate) * len(labels)) :]] = UNLABELLED
    return labels
