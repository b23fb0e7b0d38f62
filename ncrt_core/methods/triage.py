"""What every method reports for a row, and the one rule that turns it into a verdict."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ncrt_core.arrays import UNLABELLED, FloatVector, IntVector


class Status(IntEnum):
    CLEAN = 0
    NOISY = 1
    HARD = 2
    UNLABELLED = 3


@dataclass(frozen=True)
class Thresholds:
    max_entropy: float  # θh
    min_support: float  # θp
    min_confidence: float  # d, as a fraction


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a method found for each row. No slider changes it."""

    entropy: FloatVector  # H_norm: high where the row's surroundings are mixed
    support: FloatVector  # p_self: low where they speak against its label
    proposal: IntVector  # the likeliest class
    confidence: FloatVector  # how likely the proposal is right
    suspicion: FloatVector  # how likely the label is wrong
    lookalike: IntVector  # the proposal or, where the label is kept, the likeliest class without it


def triage(evidence: Evidence, labels: IntVector, thresholds: Thresholds) -> IntVector:
    """Each row's `Status`."""
    correctable = (
        (evidence.entropy <= thresholds.max_entropy)
        & (evidence.proposal != labels)
        & (evidence.confidence >= thresholds.min_confidence)
    )
    return np.select(
        [labels == UNLABELLED, evidence.support >= thresholds.min_support, correctable],
        [Status.UNLABELLED, Status.CLEAN, Status.NOISY],
        Status.HARD,
    ).astype(np.int8)
