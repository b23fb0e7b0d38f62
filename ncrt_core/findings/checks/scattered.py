"""Single wrong labels among the rows of another class: the scan's noisy rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ncrt_core.arrays import BoolVector
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.sample import Candidate, Sample, ScannedRows, split_by

KIND = "scattered"
SURE = 0.95  # less certain proposals stay in small groups, where a look can check them


def find(sample: Sample) -> Iterator[Candidate]:
    scanned = sample.rows
    for rows in split_by(np.flatnonzero(_are_sure(scanned) & scanned.is_open), sample.label):
        label = int(sample.label[rows[0]])
        name = sample.names[label]
        finding = Finding(
            kind=KIND,
            about=(name,),
            claim=f"sit one by one among {name}",
            strength=min(round(float(scanned.suspicion[rows].mean()), 2), 0.99),
            evidence=(f"The scan calls each of them noisy, and is sure that it is {name}.",),
            advice=f"Relabel them as {name}, or go through them under Rows.",
            new_label=name,
            true_label=name,
            restates_scores=True,
        )
        yield Candidate(finding, partial(_proposed, label))


def _are_sure(rows: ScannedRows) -> BoolVector:
    return rows.is_noisy & (rows.confidence >= SURE)


def _proposed(label: int, rows: ScannedRows) -> BoolVector:
    return _are_sure(rows) & (rows.label == label)
