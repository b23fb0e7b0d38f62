"""The settings that a scan's result follows from."""

from dataclasses import dataclass

from ncrt_core.errors import InputError
from ncrt_core.methods.catalogue import DEFAULT_METHOD, REFERENCE_ROWS
from ncrt_core.methods.triage import Thresholds

MAX_SEED = 2**32 - 1
MIN_REFERENCE = 1_000
PART = 100_000  # rows worked on at a time; the result does not depend on it


@dataclass(frozen=True)
class ScanConfig:
    method: str = DEFAULT_METHOD
    seed: int = 0
    thresholds: Thresholds | None = None  # for the method's own steps; else it picks them
    reference_rows: int = REFERENCE_ROWS  # of a larger table, the method is fitted on a sample

    def __post_init__(self) -> None:
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"A seed runs from 0 to {MAX_SEED}, not {self.seed}.")
        if self.reference_rows < MIN_REFERENCE:
            raise InputError(
                f"The reference needs {MIN_REFERENCE:,} rows or more, not {self.reference_rows:,}."
            )


@dataclass(frozen=True)
class ThresholdOverrides:
    """Those that the user gave, under their names on the command line."""

    theta_h: float | None = None
    theta_p: float | None = None
    confidence: float | None = None  # a percentage

    def __post_init__(self) -> None:
        for (name, value), most in zip(vars(self).items(), (1, 1, 100), strict=True):
            if value is not None and not 0 <= value <= most:
                raise InputError(f"{name.replace('_', '-')} runs from 0 to {most}, not {value:g}.")

    def applied_to(self, start: Thresholds) -> Thresholds:
        return Thresholds(
            start.max_entropy if self.theta_h is None else self.theta_h,
            start.min_support if self.theta_p is None else self.theta_p,
            start.min_confidence if self.confidence is None else round(self.confidence / 100, 8),
        )
