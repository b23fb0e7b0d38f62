"""The one classifier by which any labels are judged: the same network, start and training."""

import numpy as np

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.experiments.task import Task
from ncrt_core.methods.papers.classifiers import train_classifier
from ncrt_core.methods.papers.network import Schedule, outputs

SCHEDULE = Schedule(epochs=30, min_steps=300, max_steps=1200, learning_rate=2e-3)


def predict(task: Task, asked: FloatMatrix) -> IntVector:
    """The classes of the `asked` rows, learnt from those of the task's that have a label."""
    kept, rng = task.labels != UNLABELLED, np.random.default_rng(task.seed)
    network = train_classifier(task.rows[kept], task.labels[kept], task.classes, SCHEDULE, rng)
    return outputs(network, asked).argmax(axis=1)
