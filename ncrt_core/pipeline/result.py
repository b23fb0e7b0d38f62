"""Everything that one scan found, for a whole table or for one piece of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector, spell
from ncrt_core.findings.finding import STRONG, Finding
from ncrt_core.methods.noise_model import NoiseModel
from ncrt_core.methods.triage import STATUS_WORDS, Status, Thresholds, triage
from ncrt_core.pipeline.overlap import Overlap, find_overlaps, overlap_sentence
from ncrt_core.schema.edits.relabelling import cell_value
from ncrt_core.schema.labelled_table import LabelledTable

DIGITS = 6  # so that the figure in a report is the very one that a threshold met


@dataclass(frozen=True, eq=False, repr=False)
class ScanResult:
    """Each array has an entry for each row. No threshold and no later decision changes them."""

    data: LabelledTable
    classes: tuple[str, ...]  # what the scan told apart: labels, or families of them
    labels: tuple[str, ...]  # the concrete labels, the table's own first
    noise: NoiseModel  # the one that weighed the labels, or else the one that the scores imply
    suggested: Thresholds
    given: IntVector  # the class before any decision
    entropy: FloatVector  # H_norm: high where the labels around the row are mixed
    support: FloatVector  # p_self: low where they speak against its label
    proposal: IntVector  # the likeliest class
    confidence: FloatVector  # how likely the proposal is right
    suspicion: FloatVector  # how likely the label is wrong
    lookalike: IntVector  # the proposal or, where the label is kept, the likeliest class without it
    offered: IntVector  # the proposal as an index into `labels`
    points: FloatMatrix  # the method's feature space
    unique_row: IntVector  # the same number for rows whose features are identical
    group: IntVector  # numbered from 0 in the order worth looking at
    unlike: BoolVector | None = None  # for a scan against another table: like no row of that
    thresholds: Thresholds | None = None  # to report by, in place of the suggested ones
    ranked_findings: tuple[Finding, ...] | None = None  # the first groups; None if no check ran
    findings_move_rows: bool = False  # they raised `suspicion`, and strong ones make rows hard
    class_probabilities: FloatMatrix | None = None  # a column for each of `classes`
    opinion: IntVector | None = None  # a second opinion's verdict: a class, or a kind of class
    opinion_agreement: float | None = None  # Cohen's kappa, on labels that no finding doubts

    @property
    def has_verdicts(self) -> bool:
        """With fewer than two classes, a scan only maps and groups the rows."""
        return len(self.classes) > 1

    def status(self, thresholds: Thresholds | None = None) -> IntVector:
        measures = self.entropy, self.support, self.confidence
        thresholds = thresholds or self.thresholds or self.suggested
        status = triage(self.given, self.proposal, *measures, thresholds)
        status[self.flagged & (status == Status.CLEAN)] = Status.HARD
        return status

    def status_counts(self, status: IntVector, without: BoolVector | None = None) -> list[int]:
        """Of the training rows."""
        apart = self.data.held_out if without is None else self.data.held_out | without
        return np.bincount(status[~apart], minlength=len(Status)).tolist()

    def finding_of(self, group: int) -> Finding | None:
        findings = self.ranked_findings or ()
        return findings[group] if group < len(findings) else None

    @property
    def in_finding(self) -> BoolVector:
        return (self.group >= 0) & (self.group < len(self.ranked_findings or ()))

    @cached_property
    def strength(self) -> FloatVector:
        """Of the finding that owns the row; 0 for none, or if it only restates the scores."""
        strengths = [f.strength * (not f.restates_scores) for f in self.ranked_findings or ()]
        return np.array([*strengths, 0.0])[self.group.clip(max=len(strengths))]

    @cached_property
    def flagged(self) -> BoolVector:
        """The rows that a strong finding keeps from being clean."""
        return (self.strength >= STRONG) & self.findings_move_rows

    @property
    def findings(self) -> pd.DataFrame:
        """A line for each finding, best first, indexed by its `group` in the report."""
        columns = ["id", "kind", "rows", "strength", "summary", "suggested"]
        lines = [[getattr(f, name) for name in columns] for f in self.ranked_findings or ()]
        return pd.DataFrame(lines, columns=columns).rename_axis("group")

    def review_order(self, thresholds: Thresholds) -> IntVector:
        """Noisy rows, then hard, unlabelled and clean ones; within each, most suspect first."""
        status = self.status(thresholds)
        return np.lexsort((-self.suspicion, status, status == Status.CLEAN))

    @property
    def kept_among(self) -> IntVector:
        """For a row that keeps its label, the class that it looks like; for others, the label.

        Where a finding explains why two classes look alike, they do not count as doing so.
        """
        size = len(self.classes) + 1  # the last stands for no label
        explained = np.zeros((size, size), dtype=bool)
        for finding in self.ranked_findings or ():
            for pair in finding.explains:
                explained[pair] = True
        keeps = (self.proposal == self.given) & (self.strength < STRONG)
        return np.where(keeps & ~explained[self.given, self.lookalike], self.lookalike, self.given)

    @property
    def pair_counts(self) -> pd.Series:
        """Training rows by label and `kept_among`. The counts of a table's pieces add up."""
        pairs = pd.DataFrame({"given": self.given, "among": self.kept_among})
        return pairs[(self.given != UNLABELLED) & ~self.data.held_out].value_counts()

    @cached_property
    def overlaps(self) -> list[Overlap]:
        return find_overlaps(self.pair_counts)

    @property
    def overlap(self) -> str | None:
        """A sentence on the classes that the columns cannot tell apart, if there are any."""
        return overlap_sentence(self.overlaps, self.classes)

    @property
    def in_overlap(self) -> BoolVector:
        """The rows that the sentence counts."""
        size = len(self.classes) + 1  # the last stands for no label
        marked = np.zeros((size, size), dtype=bool)
        for first, second in (overlap.classes for overlap in self.overlaps):
            marked[first, second] = marked[second, first] = True
        return marked[self.given, self.kept_among] & ~self.data.held_out

    def to_frame(self) -> pd.DataFrame:
        """The report: a line for each row."""
        data, cells = self.data, self.data.table.frame[self.data.label]
        new = self.labels[len(data.labels.values) :]
        values = (*data.labels.values, *(cell_value(data, data.label, name) for name in new))
        kept = self.offered == data.labels.codes
        proposed = np.where(kept, cells.astype(object), spell(values, self.offered))
        measures = ("confidence", "suspicion", "entropy", "support", "group", "unlike")
        return pd.DataFrame(
            {
                "row": cells.index.to_numpy(),
                "label": cells.array,
                "proposed": pd.Series(proposed).infer_objects(),
                "status": pd.array(STATUS_WORDS, dtype="str").take(self.status()),
            }
            | {name: array for name in measures if (array := getattr(self, name)) is not None}
        )
