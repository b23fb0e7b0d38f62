"""The histograms that set some rows beside their own class, and beside another."""

from dataclasses import dataclass
from functools import cached_property

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.findings.finding import Finding
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.explanations.explainer import commonest, explainer_for
from ncrt_core.review.explanations.profiles import Profiles, Reason
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.views.cards import compared_classes


@dataclass(frozen=True)
class Evidence:
    reasons: list[Reason]
    given: str
    rival: str


def finding_evidence(result: ScanResult, rows: IntVector, finding: Finding) -> Evidence:
    """As on its card."""
    explanation = explainer_for(result).at_group(rows, finding)
    return Evidence(explanation.reasons, *compared_classes(result, rows, explanation))


class ChangeEvidence:
    """For rows that no finding explains. Classes are drawn from the rows that the review left."""

    def __init__(self, plan: ExportPlan) -> None:
        self._data, self._decided = plan.session.data, plan.session.decided
        is_left = (self._decided.label == self._decided.original) & ~plan.removed
        self._trusted = is_left & (self._decided.label != UNLABELLED) & ~self._data.held_out

    @cached_property
    def _profiles(self) -> Profiles:
        return Profiles(self._data, self._decided.original, self._trusted)

    def of(self, rows: IntVector, new: IntVector) -> Evidence | None:
        """Of the commonest change among them. `new` are the labels that they were given."""
        original, names = self._decided.original, (*self._decided.names, NO_LABEL)
        if not self._trusted.any():
            return None
        given = commonest(original[rows])
        label = commonest(new[original[rows] == given])
        rival = label if label != given and (original[self._trusted] == label).any() else None
        own = rows[(original[rows] == given) & (new == label)]
        (reasons,) = self._profiles.reasons([(own, given, rival)])
        return Evidence(reasons, names[given], "" if rival is None else names[rival])
