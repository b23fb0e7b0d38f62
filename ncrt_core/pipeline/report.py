"""A scan as a table with one row for each input row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector, spell
from ncrt_core.errors import InputError
from ncrt_core.methods.triage import Evidence, Status, Thresholds
from ncrt_core.pipeline.overlap import overlap_sentence, training_overlaps
from ncrt_core.pipeline.result import Findings
from ncrt_core.schema.edits.relabelling import cell_value
from ncrt_core.schema.labelled_table import LabelledTable

STATUS_WORDS = tuple(status.name.lower() for status in Status)


@dataclass(frozen=True, eq=False)
class ScanResult:
    data: LabelledTable
    findings: Findings
    thresholds: Thresholds

    @property
    def overlap(self) -> str | None:
        """A sentence on the classes that the columns cannot tell apart, if there are any."""
        overlaps = training_overlaps(self.findings, self.data)
        return overlap_sentence(overlaps, self.findings.classes)

    def to_frame(self) -> pd.DataFrame:
        data, findings = self.data, self.findings
        new = findings.labels[len(data.labels.values) :]
        values = (*data.labels.values, *(cell_value(data, data.label, name) for name in new))
        cells, status = data.table.frame[data.label], findings.status(self.thresholds)
        report = report_rows(
            cells, data.labels.codes, findings.offered, values, status, findings.evidence
        )
        report["group"] = findings.group
        return report if findings.unlike is None else report.assign(unlike=findings.unlike)


def report_rows(
    cells: pd.Series,
    labels: IntVector,
    offered: IntVector,
    values: tuple[object, ...],
    status: IntVector,
    evidence: Evidence,
) -> pd.DataFrame:
    """`cells` is indexed by position. `labels` and `offered` index `values`."""
    proposed = np.where(offered == labels, cells.astype(object), spell(values, offered))
    return pd.DataFrame(
        {
            "row": cells.index.to_numpy(),
            "label": cells.array,
            "proposed": pd.Series(proposed).infer_objects(),
            "status": pd.array(STATUS_WORDS, dtype="str").take(status),
            "confidence": evidence.confidence,
            "suspicion": evidence.suspicion,
            "entropy": evidence.entropy,
            "support": evidence.support,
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
