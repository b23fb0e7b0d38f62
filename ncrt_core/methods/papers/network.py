"""Small torch networks and the one loop that trains them, seeded without any global state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
import torch
from torch import Tensor, nn

from ncrt_core.arrays import FloatMatrix, FloatVector

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
PART = 16_384  # rows sent through a network at once

BatchLoss = Callable[[Tensor, float], Tensor]  # given a batch's row numbers and the share trained
Report = Callable[[float], None]  # the share trained


@dataclass(frozen=True)
class Schedule:
    epochs: int
    min_steps: int  # a small table's epochs are too few steps to learn from
    max_steps: int  # a large table's are more than it needs
    batch: int = 128
    learning_rate: float = 1e-3

    def steps(self, rows: int) -> int:
        return min(max(self.epochs * ceil(rows / self.batch), self.min_steps), self.max_steps)


def tensor(values: np.ndarray) -> Tensor:
    """Floats as float32, whole numbers as int64, on the device."""
    kinds = {"f": torch.float32, "b": torch.bool}
    return torch.tensor(values, dtype=kinds.get(values.dtype.kind, torch.int64), device=DEVICE)


def perceptron(widths: Sequence[int], rng: np.random.Generator) -> nn.Sequential:
    """Linear layers with ReLU between, started as torch would start them but drawn from `rng`."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layer, bound = nn.Linear(inputs, outputs, device="meta"), inputs**-0.5
        layer.weight = nn.Parameter(tensor(rng.uniform(-bound, bound, (outputs, inputs))))
        layer.bias = nn.Parameter(tensor(rng.uniform(-bound, bound, outputs)))
        layers += [layer, nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def train(
    networks: Sequence[nn.Module],
    loss: BatchLoss,
    rows: int,
    schedule: Schedule,
    rng: np.random.Generator,
    report: Report | None = None,
    odds: FloatVector | None = None,
) -> None:
    """Adam over batches of the row numbers below `rows`: shuffled, or drawn by `odds`."""
    if rows == 0:
        return
    weights = nn.ModuleList(networks).parameters()
    optimiser = torch.optim.Adam(weights, lr=schedule.learning_rate, fused=True)
    steps, waiting = schedule.steps(rows), list[Tensor]()
    for step in range(steps):
        if not waiting:
            epoch = (
                rng.permutation(rows)
                if odds is None
                else rng.choice(rows, rows, p=odds / odds.sum())
            )
            waiting += tensor(epoch).tensor_split(ceil(rows / schedule.batch))
        if report and step % 25 == 0:
            report(step / steps)
        optimiser.zero_grad()
        loss(waiting.pop(), step / steps).backward()
        optimiser.step()


@torch.no_grad()
def outputs(network: Callable[[Tensor], Tensor], rows: FloatMatrix) -> FloatMatrix:
    parts = np.array_split(rows, len(rows) // PART + 1)
    return np.concatenate([network(tensor(part)).cpu().numpy() for part in parts])


def predict_probabilities(network: nn.Module, rows: FloatMatrix) -> FloatMatrix:
    return outputs(lambda part: network(part).double().softmax(dim=1), rows)
