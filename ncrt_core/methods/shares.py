"""What the two papers' methods read from class shares: scores, and thresholds to suggest."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, FloatMatrix, FloatVector, IntVector
from ncrt_core.methods.base import NEW_ROW, Scores, normalised_entropy
from ncrt_core.methods.triage import Thresholds


@dataclass(frozen=True, eq=False)
class Opinion:
    """Both rows × classes, with each row's own label left out."""

    shares: FloatMatrix  # the source of entropy and support
    beliefs: FloatMatrix  # the source of proposal and confidence


def support(shares: FloatMatrix, labels: IntVector) -> FloatVector:
    """p_self: the share of the row's own label."""
    return np.where(labels == UNLABELLED, 0, shares[np.arange(len(labels)), labels])


def score_rows(
    fitted: Opinion,
    judge: Callable[[FloatMatrix], Opinion],
    rows: FloatMatrix,
    labels: IntVector,
    reference: IntVector,
) -> Scores:
    """Reference rows are looked up in `fitted`; new ones go to `judge`."""
    shares, beliefs = fitted.shares[reference], fitted.beliefs[reference]
    if (new := reference == NEW_ROW).any():
        opinion = judge(rows[new])
        shares[new], beliefs[new] = opinion.shares, opinion.beliefs
    return Scores(normalised_entropy(shares), support(shares, labels), beliefs)


def suggest_thresholds(shares: FloatMatrix, labels: IntVector, min_confidence: float) -> Thresholds:
    """Noise mixes every neighbourhood, so both thresholds follow the table's typical row."""
    labelled = labels != UNLABELLED
    if not labelled.any():
        return Thresholds(1.0, 0.5, min_confidence)
    entropy = np.quantile(normalised_entropy(shares[labelled]), 0.9) + 0.2
    own = 0.6 * np.median(support(shares, labels)[labelled])
    return Thresholds(round(min(float(entropy), 1), 2), round(float(own), 2), min_confidence)
