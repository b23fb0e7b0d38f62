"""How a scan did against labels that were spoiled on purpose."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.result import Findings


@dataclass(frozen=True, eq=False)
class Errors:
    wrong: BoolVector  # the given class is not the true one
    proposal_wrong: BoolVector


@dataclass(frozen=True)
class Recovery:
    wrong_before: int
    wrong_left: int  # after accepting every noisy row's proposal
    precision: float | None  # of the rows called noisy, the share that were spoiled
    recall: float | None  # of the spoiled rows, the share called noisy


def find_errors(findings: Findings, truth: IntVector) -> Errors:
    """`truth` holds indices into `findings.classes`."""
    known = truth != UNLABELLED
    return Errors(known & (findings.given != truth), known & (findings.evidence.proposal != truth))


def measure_recovery(errors: Errors, status: IntVector) -> Recovery:
    noisy = status == Status.NOISY
    caught = int((noisy & errors.wrong).sum())
    return Recovery(
        wrong_before=int(errors.wrong.sum()),
        wrong_left=int(np.where(noisy, errors.proposal_wrong, errors.wrong).sum()),
        precision=caught / int(noisy.sum()) if noisy.any() else None,
        recall=caught / int(errors.wrong.sum()) if errors.wrong.any() else None,
    )
