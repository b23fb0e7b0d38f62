"""MCRe: an autoencoder, a classifier and momentum class prototypes, trained together."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss, normalize

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.experiments.baselines.plain import WIDTHS, autoencoder
from ncrt_core.experiments.task import Task
from ncrt_core.methods.papers.network import Schedule, perceptron, tensor, train

SCHEDULE = Schedule(epochs=15, min_steps=300, max_steps=800, learning_rate=2e-3)
TRUSTING = 0.4  # the share of the training that takes the labels as given
MOMENTUM = 0.99  # for each row that a prototype takes in
TEMPERATURE = 0.1
SURE = 0.8


def corrected(logits: Tensor, likeness: Tensor, labels: Tensor) -> Tensor:
    """By the classifier and the prototypes together: their class where they are sure, else the
    given one where it beats chance, else none."""
    shares = (logits.softmax(dim=1) + likeness.softmax(dim=1)) / 2
    best, plausible = shares.max(dim=1), shares.gather(1, labels[:, None])[:, 0] * shares.shape[1]
    return torch.where(best.values > SURE, best.indices, labels.where(plausible > 1, UNLABELLED))


def mcre(task: Task) -> IntVector:
    rng = np.random.default_rng(task.seed)
    encoder, decoder = autoencoder(task.rows.shape[1], rng)
    head = perceptron([WIDTHS[-1], task.classes], rng)
    inputs, labels = tensor(task.rows), tensor(task.labels)
    prototypes = inputs.new_zeros(task.classes, WIDTHS[-1])
    every_class = tensor(np.arange(task.classes))

    def both_logits(codes: Tensor) -> tuple[Tensor, Tensor]:
        return head(codes), normalize(codes) @ normalize(prototypes).T / TEMPERATURE

    def loss(batch: Tensor, trained: float) -> Tensor:
        codes, targets = encoder(inputs[batch]), labels[batch]
        both = both_logits(codes)
        with torch.no_grad():
            targets = corrected(*both, targets) if trained > TRUSTING else targets
            members = (every_class[:, None] == targets).float()
            counts = members.sum(dim=1, keepdim=True)
            prototypes.lerp_(members @ normalize(codes) / counts.clamp(min=1), 1 - MOMENTUM**counts)
        missed = sum(
            cross_entropy(scores, targets, ignore_index=UNLABELLED, reduction="none").mean()
            for scores in both
        )
        return mse_loss(decoder(codes), inputs[batch]) + missed

    train([encoder, decoder, head], loss, len(inputs), SCHEDULE, rng)
    with torch.no_grad():
        return corrected(*both_logits(encoder(inputs)), labels).cpu().numpy()
