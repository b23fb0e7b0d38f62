"""A scan as a table with one row for each input row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Status, Thresholds
from ncrt_core.review.decisions import spell
from ncrt_core.review.findings import Findings
from ncrt_core.tables import LabelledTable
from ncrt_core.tables.edits import cell_value

STATUS_WORDS = tuple(status.name.lower() for status in Status)


@dataclass(frozen=True, eq=False)
class ScanResult:
    data: LabelledTable
    findings: Findings
    thresholds: Thresholds

    def to_frame(self) -> pd.DataFrame:
        findings, labels = self.findings, self.data.labels
        evidence = findings.evidence
        cells = self.data.table.frame[self.data.label]
        new = findings.labels[len(labels.values) :]
        values = (*labels.values, *(cell_value(self.data, self.data.label, name) for name in new))
        proposed = np.where(
            findings.offered == labels.codes, cells.astype(object), spell(values, findings.offered)
        )
        return pd.DataFrame(
            {
                "row": np.arange(len(cells)),
                "label": cells,
                "proposed": pd.Series(proposed).infer_objects(),
                "status": spell(STATUS_WORDS, findings.status(self.thresholds)),
                "confidence": evidence.confidence,
                "suspicion": evidence.suspicion,
                "entropy": evidence.entropy,
                "support": evidence.support,
                "group": findings.group,
            }
        )


def check_thresholds(
    theta_h: float | None, theta_p: float | None, confidence: float | None
) -> None:
    limits = ("theta-h", theta_h, 1), ("theta-p", theta_p, 1), ("confidence", confidence, 100)
    for name, value, most in limits:
        if value is not None and not 0 <= value <= most:
            raise InputError(f"{name} runs from 0 to {most}, not {value:g}.")


def adjust_thresholds(
    start: Thresholds, theta_h: float | None, theta_p: float | None, confidence: float | None
) -> Thresholds:
    """`start`, with whichever the user gave; `confidence` is a percentage."""
    return Thresholds(
        start.max_entropy if theta_h is None else theta_h,
        start.min_support if theta_p is None else theta_p,
        start.min_confidence if confidence is None else round(confidence / 100, 8),
    )
