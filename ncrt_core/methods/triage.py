"""The one rule that calls a row clean, noisy or hard, under every method."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ncrt_core.arrays import UNLABELLED, FloatVector, IntVector


class Status(IntEnum):
    CLEAN = 0
    NOISY = 1
    HARD = 2
    UNLABELLED = 3


STATUS_WORDS = tuple(status.name.lower() for status in Status)


@dataclass(frozen=True)
class Thresholds:
    max_entropy: float  # θh
    min_support: float  # θp
    min_confidence: float  # d, as a fraction


def triage(
    labels: IntVector,
    proposal: IntVector,
    entropy: FloatVector,
    support: FloatVector,
    confidence: FloatVector,
    thresholds: Thresholds,
) -> IntVector:
    """Each row's `Status`."""
    correctable = (
        (entropy <= thresholds.max_entropy)
        & (proposal != labels)
        & (confidence >= thresholds.min_confidence)
    )
    return np.select(
        [labels == UNLABELLED, support >= thresholds.min_support, correctable],
        [Status.UNLABELLED, Status.CLEAN, Status.NOISY],
        Status.HARD,
    ).astype(np.int8)
