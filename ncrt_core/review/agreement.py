"""Who sides with whom: the label, the scan and a second opinion."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.findings import disputes
from ncrt_core.findings.opinion import ANY_ATTACK, SILENT, backs
from ncrt_core.findings.opinion_record import LEAST_AGREEMENT
from ncrt_core.methods.triage import Status, Thresholds
from ncrt_core.pipeline.result import ScanResult

SIDES = (
    "All three agree",
    "Only the opinion differs",
    "Only the scan doubts the label",
    "The scan and the opinion agree against the label",
    "All three differ",
    "No opinion",
)
NOT_COUNTED = -1  # a row that is held out, or has no label


@dataclass(frozen=True, eq=False)
class Agreement:
    of_row: IntVector  # a place in SIDES
    words: str  # what the opinion was found to be worth

    @property
    def counts(self) -> pd.Series:
        counts = np.bincount(self.of_row[self.of_row != NOT_COUNTED], minlength=len(SIDES))
        return pd.Series(counts, SIDES, name="rows").rename_axis("agreement")


def agreement(result: ScanResult, thresholds: Thresholds | None) -> Agreement | None:
    """The scan's side is that of its scores, and of the checks' strong findings."""
    if result.opinion is None:
        return None
    benign = [result.classes.index(name) for name in result.data.benign_families]
    is_clean = replace(result, findings_move_rows=False).status(thresholds) == Status.CLEAN
    view = np.where(is_clean, result.given, result.lookalike)
    for number, finding in enumerate(result.ranked_findings or ()):
        if finding.is_strong and finding.kind != disputes.KIND:
            view[result.group == number] = _class_of(result, finding.true_label)
    is_backed, is_doubted = backs(result.opinion, result.given, benign), view != result.given
    # An attack that no class stands for fits any verdict but a benign one.
    is_alert = ~np.any([backs(result.opinion, np.array(c), benign) for c in benign], axis=0)
    is_shared = np.where(view == ANY_ATTACK, is_alert, backs(result.opinion, view, benign))
    sides = [
        (result.given == UNLABELLED) | result.data.held_out,
        result.opinion == SILENT,
        is_backed & ~is_doubted,
        ~is_doubted,
        is_backed,
        is_shared,
    ]
    return Agreement(np.select(sides, [NOT_COUNTED, 5, 0, 1, 2, 3], 4), _worth(result))


def _class_of(result: ScanResult, label: str) -> int:
    names, families = result.data.labels.names, result.data.families
    return int(families.of_label[names.index(label)]) if label in names else ANY_ATTACK


def _worth(result: ScanResult) -> str:
    kappa = result.opinion_agreement or 0
    said = (
        f"Outside the strong findings, the second opinion agrees with the labels at {kappa:.2f}, "
        "where 0 is chance and 1 is perfect."
    )
    has_findings = any(f.kind == disputes.KIND for f in result.ranked_findings or ())
    return said + " That is too little to make findings of." * (
        kappa < LEAST_AGREEMENT and not has_findings
    )
