"""Did the review help? Where no truth is known, the spot check's answers stand in for it."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.errors import InputError
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.review.decisions import Kind
from ncrt_core.review.spot_check import Estimate, Sample, estimate_error
from ncrt_core.schema.duplicates import unique_rows
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import SpotCheck
from ncrt_core.wording import counted

MIN_CHECKED = 30
MAX_TRAINING = 100_000  # rows; the classifier's steps would not reach many more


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
    unique_row = unique_rows(session.data.features).of_row
    return ~np.isin(unique_row, unique_row[list(check.sample.rows)]) & ~session.data.held_out


def obstacle(session: Session, check: SpotCheck | None) -> str | None:
    """Why the question has no answer yet."""
    if check is None or len(checked_rows(check)) < MIN_CHECKED:
        return (
            f"Too few rows are checked: {counted(len(checked_rows(check)), 'row')}, of the "
            f"{MIN_CHECKED} that it takes. Judge a random sample under Review → Spot check."
        )
    decided = session.decided
    changed = (decided.label != decided.original) | (decided.kind == Kind.DROP)
    if not np.delete(changed, check.sample.rows).any():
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


def measure_benefit(session: Session, check: SpotCheck) -> Benefit:
    from ncrt_core.experiments.classifier import predict  # torch is slow to load

    decided, features, asked = session.decided, session.data.features, checked_rows(check)
    free = np.flatnonzero(training_rows(session, check))
    training = np.random.default_rng(0).permutation(free)[:MAX_TRAINING]
    encoding = fit_encoding(features.iloc[np.sort(training)])
    rows, test_rows = (encoding.apply(features.iloc[part]) for part in (training, asked))
    reviewed = np.where(decided.kind == Kind.DROP, UNLABELLED, decided.label)
    if any((labels[training] == UNLABELLED).all() for labels in (decided.original, reviewed)):
        raise InputError("Without the checked rows and their twins, no labelled row is left.")
    before, after = (
        predict(rows, labels[training], len(decided.names), 0, test_rows) == decided.label[asked]
        for labels in (decided.original, reviewed)
    )
    return compare_hits(check.sample, asked, before, after)
