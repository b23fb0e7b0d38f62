"""The comparison on a spot check's rows, whose answers stand in for the truth."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.review.spot_check import Estimate, Sample, estimate_error
from ncrt_core.schema.duplicates import unique_row_ids
from ncrt_core.session.benefit.training import predict_twice, sampled
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import SpotCheck

MIN_CHECKED = 30


@dataclass(frozen=True)
class Share:
    """With its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Benefit:
    checked: int
    before: Share  # the classifier's accuracy, trained on the file's labels
    after: Share  # and on the reviewed ones
    gain: Share

    @property
    def words(self) -> str:
        return (
            f"{self.verdict} On the spot check's {self.checked:,} rows, accuracy goes from "
            f"{self.before.value:.1%} to {self.after.value:.1%} ({100 * self.gain.low:+.1f} to "
            f"{100 * self.gain.high:+.1f} points, as a 95% interval)."
        )

    @property
    def verdict(self) -> str:
        if self.gain.low > 0:
            return "Yes: the reviewed labels teach a better classifier."
        if self.gain.high < 0:
            return "No: the reviewed labels teach a worse classifier."
        return "These rows cannot tell: the interval includes no change. Check more to narrow it."


def checked_rows(check: SpotCheck | None) -> IntVector:
    """Those whose true label the analyst has settled."""
    answers = check.answers if check else {}
    return np.array([row for row, wrong in answers.items() if wrong is not None], dtype=int)


def training_rows(session: Session, check: SpotCheck) -> BoolVector:
    """Neither in the sample, nor identical to a row that is, nor held out."""
    unique_row = unique_row_ids(session.data)
    return ~np.isin(unique_row, unique_row[list(check.sample.rows)]) & ~session.data.held_out


def obstacle(plan: ExportPlan, check: SpotCheck | None) -> str | None:
    """Why a spot check gives no answer yet."""
    if check is None or len(checked_rows(check)) < MIN_CHECKED:
        return (
            f"Too few rows are checked for a verdict on true labels: {len(checked_rows(check))} "
            f"of the {MIN_CHECKED} that it takes. Judge a random sample under Review → Spot check."
        )
    if not np.delete(plan.changed | ~plan.written, check.sample.rows).any():
        return "No label outside the spot check has changed, so there is nothing to compare."
    return None


def _share(sample: Sample, rows: IntVector, counts: BoolVector) -> Share:
    """The sample favours small classes, so its rows are weighted as in the spot check itself."""
    found = estimate_error(sample, dict(zip(rows.tolist(), counts.tolist(), strict=True)))
    assert isinstance(found, Estimate)
    return Share(found.error, found.low, found.high)


def compare_hits(sample: Sample, rows: IntVector, before: BoolVector, after: BoolVector) -> Benefit:
    """The gain is rows won less rows lost; the margins of the two add in quadrature."""
    won, lost = _share(sample, rows, after & ~before), _share(sample, rows, before & ~after)
    gain = won.value - lost.value
    low = gain - hypot(won.value - won.low, lost.high - lost.value)
    high = gain + hypot(won.high - won.value, lost.value - lost.low)
    accuracies = _share(sample, rows, before), _share(sample, rows, after)
    return Benefit(len(rows), *accuracies, Share(gain, low, high))


def measure_benefit(plan: ExportPlan, check: SpotCheck) -> Benefit:
    asked, training = checked_rows(check), sampled(plan, training_rows(plan.session, check))
    before, after = predict_twice(plan, training, asked) == plan.session.decided.label[asked]
    return compare_hits(check.sample, asked, before, after)
