"""When to stop: a stratified random sample, and the error that it says is left."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.errors import InputError
from ncrt_core.review.decisions import Decided, Kind

DEFAULT_SIZE = 200
VOUCH_BELOW = 0.2  # a class is vouched for when its own error is surely under this
ENOUGH = 17  # the fewest answers, all of them right, that show that
TAIL = 0.025


@dataclass(frozen=True)
class Sample:
    rows: tuple[int, ...]  # shuffled, so that stopping early still leaves a random sample
    labels: tuple[str, ...]  # what each was labelled when it was drawn
    sizes: dict[str, int]  # the rows of each class then


@dataclass(frozen=True)
class ClassCheck:
    label: str
    size: int
    checked: int
    wrong: int
    unsure: int

    @property
    def at_most(self) -> float:
        """The upper end of a 95% interval for the class's share of wrong labels."""
        doubted = self.wrong + self.unsure
        ceiling = (doubted + self.size - self.checked) / self.size
        return min(ceiling, _exact_interval(doubted, self.checked)[1])


@dataclass(frozen=True)
class Estimate:
    error: float
    low: float
    high: float
    classes: tuple[ClassCheck, ...]

    @property
    def checked(self) -> int:
        return sum(check.checked for check in self.classes)

    @property
    def cannot_vouch_for(self) -> list[str]:
        return [check.label for check in self.classes if check.at_most > VOUCH_BELOW]

    @property
    def words(self) -> str:
        return (
            f"About {self.error:.1%} of labels are wrong (95% interval {self.low:.1%} to "
            f"{self.high:.1%}), going by {self.checked:,} checked rows."
        )


def draw_sample(decided: Decided, held_out: BoolVector, size: int, seed: int) -> Sample:
    """Up to half of the sample is shared evenly, so that small classes are seen too."""
    rng = np.random.default_rng(seed)
    kept = (decided.label != UNLABELLED) & (decided.kind != Kind.DROP) & ~held_out
    if not kept.any():
        raise InputError("Every training row is dropped or unlabelled: there is nothing to check.")
    classes, sizes = np.unique(decided.label[kept], return_counts=True)
    counts = np.minimum(sizes, np.clip(size // (2 * len(classes)), 1, ENOUGH))
    counts += rng.multivariate_hypergeometric(
        sizes - counts, int(np.clip(size, counts.sum(), sizes.sum()) - counts.sum())
    )
    drawn = [
        rng.choice(np.flatnonzero(kept & (decided.label == code)), count, replace=False)
        for code, count in zip(classes, counts, strict=True)
    ]
    rows = rng.permutation(np.concatenate(drawn))
    return Sample(
        tuple(rows.tolist()),
        tuple(decided.names[code] for code in decided.label[rows]),
        {decided.names[code]: int(count) for code, count in zip(classes, sizes, strict=True)},
    )


def estimate_error(sample: Sample, answers: dict[int, bool | None]) -> Estimate | None:
    """`answers` says of each checked row whether its label was wrong; None is "unsure".

    The interval is Clopper–Pearson's at the sample's effective size (Korn and Graubard). Unsure
    rows, and classes with no answer, count as right for its lower end and wrong for its upper.
    """
    said: dict[str, list[bool | None]] = {label: [] for label in sample.sizes}
    for row, label in zip(sample.rows, sample.labels, strict=True):
        if row in answers:
            said[label].append(answers[row])
    classes = tuple(
        ClassCheck(label, sample.sizes[label], len(found), found.count(True), found.count(None))
        for label, found in said.items()
    )
    seen = np.array([(c.size, c.checked, c.wrong, c.unsure) for c in classes if c.checked])
    if all(check.checked == check.unsure for check in classes):
        return None
    size, checked, wrong, unsure = seen.T
    weight, covered = size / size.sum(), size.sum() / sum(sample.sizes.values())
    effective = 1 / (weight**2 / checked).sum()
    error, doubt = (weight @ (count / checked) for count in (wrong, wrong + unsure))
    low = covered * _exact_interval(error * effective, effective)[0]
    high = covered * _exact_interval(doubt * effective, effective)[1] + 1 - covered
    return Estimate(float(error), float(low), float(high), classes)


def _exact_interval(hits: float, trials: float) -> tuple[float, float]:
    low = betaincinv(hits, trials - hits + 1, TAIL) if hits > 0 else 0
    high = betaincinv(hits + 1, trials - hits, 1 - TAIL) if hits < trials else 1
    return float(low), float(high)
