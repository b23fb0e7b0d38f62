"""How a scan did against injected noise."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.result import ScanResult


@dataclass(frozen=True)
class Recovery:
    wrong_before: int
    wrong_left: int  # after accepting every noisy row's proposal
    precision: float  # of the rows called noisy, the share whose label was wrong
    recall: float  # of the wrong labels, the share called noisy


def detection_scores(actual: BoolVector, called: BoolVector) -> tuple[float, float, float]:
    """Precision, recall and F1; each NaN where it would divide by nothing."""
    from sklearn.metrics import precision_recall_fscore_support as scores  # slow to load

    return scores(actual, called, average="binary", zero_division=np.nan)[:3]


def measure_recovery(result: ScanResult, truth: IntVector, status: IntVector) -> Recovery:
    """Over the training rows. `truth` holds indices into `result.classes`."""
    rows = (truth != UNLABELLED) & ~result.data.held_out
    truth, noisy = truth[rows], status[rows] == Status.NOISY
    wrong = result.given[rows] != truth
    left = np.where(noisy, result.proposal[rows] != truth, wrong)
    return Recovery(int(wrong.sum()), int(left.sum()), *detection_scores(wrong, noisy)[:2])
