"""Where each row's label stands once a scan's proposals and the analyst's decisions are in."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import BoolVector, FloatVector, IntVector
from ncrt_core.methods.triage import Evidence, Status, Thresholds, triage


@dataclass(frozen=True, eq=False)
class Standing:
    given: IntVector  # the file's class, or UNLABELLED
    outcome: IntVector  # the decided class; else the proposal for a noisy or unlabelled row
    doubt: FloatVector  # how likely the method holds `outcome` to be wrong
    trust: FloatVector  # 1, but less for a hard row, as its support falls short
    certain: BoolVector

    @property
    def staying(self) -> BoolVector:
        return self.outcome == self.given

    def of(self, rows: IntVector | slice) -> "Standing":
        return Standing(**{name: values[rows] for name, values in vars(self).items()})


def take_stock(
    given: IntVector,
    evidence: Evidence,
    thresholds: Thresholds,
    taught: IntVector,
    certain: BoolVector,
) -> Standing:
    """`taught` holds the analyst's class for each row that is `certain`."""
    status = triage(evidence, given, thresholds)
    moved = np.isin(status, (Status.NOISY, Status.UNLABELLED))
    outcome = np.select([certain, moved], [taught, evidence.proposal], given)
    doubt = np.select([certain, moved], [0, 1 - evidence.confidence], evidence.suspicion)
    trust = np.ones(len(given))
    hard = (status == Status.HARD) & ~certain
    trust[hard] = evidence.support[hard] / thresholds.min_support
    return Standing(given, outcome, doubt, trust, certain)
