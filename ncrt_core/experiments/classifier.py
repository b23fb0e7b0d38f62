"""The one classifier by which any labels are judged: the same network, start and training."""

import numpy as np

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.methods.papers.classifiers import train_classifier
from ncrt_core.methods.papers.network import Schedule, outputs

SCHEDULE = Schedule(epochs=30, min_steps=300, max_steps=1200, learning_rate=2e-3)


def predict(
    rows: FloatMatrix, labels: IntVector, classes: int, seed: int, asked: FloatMatrix
) -> IntVector:
    """The classes of the `asked` rows, learnt from the `rows` that have a label."""
    kept, rng = labels != UNLABELLED, np.random.default_rng(seed)
    network = train_classifier(rows[kept], labels[kept], classes, SCHEDULE, rng)
    return outputs(network, asked).argmax(axis=1)
