"""After ULDC's public outline: an autoencoder, anchors in dense regions, a threshold a class."""

import numpy as np
import pandas as pd
from torch import Tensor
from torch.nn.functional import mse_loss

from ncrt_core.arrays import FloatMatrix, IntVector, normalise, one_hot
from ncrt_core.experiments.baselines.plain import autoencoder
from ncrt_core.experiments.task import Task
from ncrt_core.features.neighbours import NeighbourIndex
from ncrt_core.methods.base import support
from ncrt_core.methods.papers.network import Schedule, outputs, tensor, train
from ncrt_core.methods.papers.votes import outvoted

SCHEDULE = Schedule(epochs=5, min_steps=200, max_steps=500, learning_rate=2e-3)
NEIGHBOURS = 30


def _encode(task: Task) -> FloatMatrix:
    rng, inputs = np.random.default_rng(task.seed), tensor(task.rows)
    encoder, decoder = autoencoder(task.rows.shape[1], rng)

    def loss(batch: Tensor, _: float) -> Tensor:
        return mse_loss(decoder(encoder(inputs[batch])), inputs[batch])

    train([encoder, decoder], loss, len(inputs), SCHEDULE, rng)
    return outputs(encoder, task.rows)


def uldc(task: Task) -> IntVector:
    """A row moves to the class of the anchors around it if they are as sure as that class's are."""
    near = NeighbourIndex(_encode(task), NEIGHBOURS, task.seed).among_themselves().rows
    labels, votes = task.labels, one_hot(task.labels, task.classes)
    around = votes[near].mean(axis=1)
    density = pd.Series(support(around, labels))
    dense = (density >= density.groupby(labels).transform("median")).to_numpy()
    anchors = dense & ~outvoted(around, labels)
    heard = (votes * anchors[:, None])[near].sum(axis=1)
    shares = normalise(heard)
    usual = pd.Series(support(shares, labels)[anchors]).groupby(labels[anchors]).mean()
    best = shares.argmax(axis=1)
    sure = heard.any(axis=1) & (shares.max(axis=1) >= usual.reindex(best).to_numpy())
    return np.where(sure, best, labels)
