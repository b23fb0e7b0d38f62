"""Everything that one scan found."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.methods.triage import Evidence, Status, Thresholds, triage


@dataclass(frozen=True, eq=False)
class Findings:
    classes: tuple[str, ...]  # what the scan told apart: labels, or families of them
    given: IntVector  # each row's class before any decision
    evidence: Evidence
    suggested: Thresholds
    labels: tuple[str, ...]  # the concrete labels, the table's own first
    offered: IntVector  # each row's proposal as an index into `labels`
    joint: FloatMatrix  # expected rows of each true class (down) under each given one (across)
    points: FloatMatrix  # the method's feature space
    twin: IntVector  # the same number for rows whose features are identical
    group: IntVector  # numbered from 0 in the order worth looking at
    unlike: BoolVector | None = None  # for a scan against another table: like no row of that

    def status(self, thresholds: Thresholds) -> IntVector:
        return triage(self.evidence, self.given, thresholds)

    def review_order(self, thresholds: Thresholds) -> IntVector:
        """Noisy rows, then hard, unlabelled and clean ones; within each, most suspect first."""
        status = self.status(thresholds)
        return np.lexsort((-self.evidence.suspicion, status, status == Status.CLEAN))
