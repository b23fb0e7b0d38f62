"""NCRT's feature extractor: a three-layer MLP from a row to a direction in 128 dimensions."""

import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss, normalize

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.methods.papers.network import Report, Schedule, outputs, perceptron, tensor, train

WIDTH = 128
# Few steps on a small table: with more, the network learns its wrong labels by heart.
SCHEDULE = Schedule(epochs=10, min_steps=60, max_steps=2000, batch=256, learning_rate=2e-3)


class Encoder:
    """Trained briefly both to rebuild each row and to predict its label.

    Labels draw the classes apart; rebuilding keeps the differences that no label marks, and is
    all that a row with no label can teach.
    """

    def __init__(
        self, rows: FloatMatrix, labels: IntVector, classes: int, seed: int, report: Report
    ) -> None:
        rng, columns = np.random.default_rng(seed), rows.shape[1]
        self._network = perceptron([columns, WIDTH, WIDTH, WIDTH], rng)
        heads = perceptron([WIDTH, columns + classes], rng)
        inputs, targets = tensor(rows), tensor(labels)

        def loss(batch: Tensor, _: float) -> Tensor:
            given = inputs[batch]
            rebuilt, logits = heads(self._network(given)).split([columns, classes], dim=1)
            missed = cross_entropy(
                logits, targets[batch], ignore_index=UNLABELLED, reduction="none"
            )
            return missed.mean() + mse_loss(rebuilt, given)

        train([self._network, heads], loss, len(rows), SCHEDULE, rng, report)

    def __call__(self, rows: FloatMatrix) -> FloatMatrix:
        """Unit vectors, so that Euclidean distance orders pairs as cosine similarity does."""
        return outputs(lambda part: normalize(self._network(part)), rows)
