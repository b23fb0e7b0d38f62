"""Findings in a scan: drawn from the reference rows, and then marked in any piece of the table."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.findings.catalogue import run_checks
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.ranking import NO_FINDING, owners, rank, revised
from ncrt_core.findings.sample import Sample, ScannedRows
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.result import DIGITS, ScanResult

EXPLAINS = 0.25  # times the hard rows of the class that it names
TOLERATED = 0.02  # of the table may stay hard, though a finding explains why
LEAST_SUPPORT = 0.3


class Finder:
    """`moves_rows`: whether findings raise suspicion and make rows hard, or are only listed."""

    def __init__(
        self, scanned: ScannedRows, result: ScanResult, sample: IntVector, *, moves_rows: bool
    ) -> None:
        rows = scanned.take(sample)
        checked = Sample(rows)
        self._ranked, self._opinion_agreement = rank(run_checks(checked), checked)
        self._moves_rows = moves_rows
        owner, support = owners(self._ranked, rows), result.support[sample]
        is_hard = result.status()[sample] == Status.HARD
        # Half of an attack filed as benign makes the other half look benign too.
        explained = np.zeros(len(sample), dtype=bool)
        for place, candidate in enumerate(self._ranked):
            finding = candidate.finding
            if finding.is_strong and finding.true_label and not finding.restates_scores:
                theirs = is_hard & (rows.label == rows.names.index(finding.true_label))
                theirs &= owner == NO_FINDING
                if (is_hard & (owner == place)).sum() >= max(EXPLAINS * theirs.sum(), 1):
                    named = int(rows.class_of[rows.names.index(finding.true_label)])
                    given = np.unique(result.given[sample][owner == place]).tolist()
                    pairs = tuple((named, own) for own in given)
                    self._ranked[place] = revised(candidate, explains=pairs)
                    explained |= theirs
        self.suggested = result.suggested
        if moves_rows and explained.sum() > (tolerated := int(TOLERATED * len(sample))):
            # Low enough to call most of those rows clean, but never a noisy one.
            wanted = np.floor(100 * np.sort(support[explained])[tolerated]) / 100
            noisy = np.floor(100 * support[rows.is_noisy].max(initial=0) + 1) / 100
            least = min(max(wanted, noisy, LEAST_SUPPORT), self.suggested.min_support)
            self.suggested = replace(self.suggested, min_support=float(least))

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(candidate.finding for candidate in self._ranked)

    def mark(self, scanned: ScannedRows, result: ScanResult) -> ScanResult:
        """The findings become the first groups. Their counts are left to `with_counts`."""
        findings, owner = self.findings, owners(self._ranked, scanned)
        opinion = scanned.opinion
        marked = replace(
            result,
            suggested=self.suggested,
            group=np.where(owner == NO_FINDING, len(findings) + scanned.group, owner),
            ranked_findings=findings,
            findings_move_rows=self._moves_rows,
            opinion=opinion.verdicts(scanned.said, scanned.class_of) if opinion else None,
            opinion_agreement=self._opinion_agreement,
        )
        raised = 1 - (1 - result.suspicion) * (1 - marked.strength * self._moves_rows)
        return replace(marked, suspicion=raised.round(DIGITS))


def finding_counts(result: ScanResult) -> pd.Series:
    """Rows by finding and label. The counts of a table's pieces add up."""
    rows = pd.DataFrame({"finding": result.group, "label": result.data.labels.codes})
    return rows[result.in_finding & (rows["label"] != UNLABELLED)].value_counts()


def with_counts(
    findings: Sequence[Finding], counts: pd.Series, labels: Sequence[str]
) -> tuple[Finding, ...]:
    by_label: list[dict[str, int]] = [{} for _ in findings]
    for (place, label), count in (
        counts.sort_index().sort_values(ascending=False, kind="stable").items()
    ):
        by_label[place][labels[label]] = int(count)
    return tuple(
        msgspec.structs.replace(finding, counts=own)
        for finding, own in zip(findings, by_label, strict=True)
    )
