"""The autoencoder that MCRe and the ULDC-style baseline share."""

import numpy as np
from torch import nn

from ncrt_core.methods.papers.network import perceptron

WIDTHS = (128, 64, 32)


def autoencoder(columns: int, rng: np.random.Generator) -> tuple[nn.Sequential, nn.Sequential]:
    """The encoder and the decoder, untrained."""
    widths = [columns, *WIDTHS]
    return perceptron(widths, rng), perceptron(widths[::-1], rng)
