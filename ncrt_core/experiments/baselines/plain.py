"""The plain MLP, and the networks from which other baselines start."""

import numpy as np
from torch import nn

from ncrt_core.arrays import IntVector
from ncrt_core.experiments.classifier import predict
from ncrt_core.experiments.task import Task
from ncrt_core.methods.papers.classifiers import WARM_UP, train_classifier
from ncrt_core.methods.papers.network import perceptron

WIDTHS = (128, 64, 32)


def plain_mlp(task: Task) -> IntVector:
    """Every row takes the class that a network trained on the noisy labels gives it."""
    return predict(task.rows, task.labels, task.classes, task.seed, task.rows)


def warm_up(
    task: Task, rng: np.random.Generator, among: np.ndarray | slice = slice(None)
) -> nn.Sequential:
    return train_classifier(task.rows[among], task.labels[among], task.classes, WARM_UP, rng)


def autoencoder(columns: int, rng: np.random.Generator) -> tuple[nn.Sequential, nn.Sequential]:
    """The encoder and the decoder, untrained."""
    widths = [columns, *WIDTHS]
    return perceptron(widths, rng), perceptron(widths[::-1], rng)
