"""θh and θp for the table at hand. Noise mixes every neighbourhood, so no fixed pair would do."""

from math import ceil

import numpy as np

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.methods.base import normalised_entropy, support
from ncrt_core.methods.papers.votes import NeighbourVote, outvoted

ENTROPY_MARGIN = 0.2
SUPPORT_SHARE = 0.6


def suggest_entropy(frequencies: FloatMatrix) -> float:
    """θh: in effect twice the classes that a typical row has around it.

    It is lower where hardly any row is that mixed, so that a clean table's borders stay hard.
    """
    typical, high = np.quantile(normalised_entropy(frequencies), [0.5, 0.95])
    return _on_slider(min(typical + 1 / np.log2(frequencies.shape[1]), high + ENTROPY_MARGIN))


def suggest_support(vote: NeighbourVote, labels: IntVector) -> float:
    """θp: well under the typical support, unless that would pass outvoted rows as clean."""
    own = support(vote.frequencies, labels)
    labelled, disputed = own[labels != UNLABELLED], own[outvoted(vote.probabilities, labels)]
    typical = np.median(labelled) if len(labelled) else 1.0
    floor = np.quantile(disputed, 0.98) + 0.01 if len(disputed) else 0.0
    return _on_slider(max(SUPPORT_SHARE * float(typical), float(floor), 0.01))


def _on_slider(value: float) -> float:
    return min(ceil(100 * value), 100) / 100
