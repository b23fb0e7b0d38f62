"""The scan's view of one row, in sentences for someone who has not read the method."""

from ncrt_core.arrays import UNLABELLED
from ncrt_core.methods.triage import Status, Thresholds
from ncrt_core.pipeline.result import ScanResult

LITTLE_SUPPORT = 0.5
NO_DOUBT = 0.9
NO_VERDICT = "The scan had no two classes to go by, so nothing is proposed."


def row_verdict(
    result: ScanResult, row: int, status: Status, thresholds: Thresholds, *, weighs_labels: bool
) -> str:
    """`weighs_labels`: the method counts a row's own label as evidence, beside its surroundings."""
    given = result.given[row]
    proposal, confidence = result.proposal[row], result.confidence[row]
    if not result.has_verdicts:
        return NO_VERDICT
    sure = f"{_percent(confidence)} sure that it is {result.classes[proposal]}"
    if given == UNLABELLED:
        return f"Going by rows like this one, the scan is {sure}."
    support = result.support[row]
    little = support < LITTLE_SUPPORT
    share = "only " * bool(0.01 <= support < LITTLE_SUPPORT) + _percent(support)
    backing = f"Rows like this one point to {result.classes[given]} {share} of the time"
    if proposal != given:
        if status == Status.NOISY:
            return f"{backing}. The scan is {sure}."
        if status == Status.CLEAN:
            return f"{backing}, which these thresholds count as clean, though the scan is {sure}."
        if confidence < thresholds.min_confidence:
            return f"{backing}. The scan is {sure}, too little to call the label wrong."
        return f"{backing}. The scan is {sure}, but those rows disagree too much to rely on that."
    if not little:
        short = ", too seldom for these thresholds" * bool(status == Status.HARD)
        return f"{backing}{short}. The scan finds no likelier class."
    if not weighs_labels:
        return f"{backing}, but the scan keeps that label: in the end it finds no likelier class."
    if confidence >= NO_DOUBT:
        return f"{backing}, but the scan keeps that label: the classes may simply overlap here."
    return f"{backing}, but the label is evidence too. With both weighed, the scan is {sure}."


def _percent(share: float) -> str:
    """Never 0% or 100%, which would claim certainty."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
