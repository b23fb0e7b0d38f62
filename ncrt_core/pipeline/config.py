"""The settings that a scan's result follows from."""

from dataclasses import dataclass

from ncrt_core.errors import InputError
from ncrt_core.methods.catalogue import DEFAULT_METHOD, REFERENCE_ROWS
from ncrt_core.methods.triage import Thresholds

MAX_SEED = 2**32 - 1
MIN_REFERENCE = 1_000
PART = 100_000  # rows worked on at a time; the result does not depend on it


@dataclass(frozen=True)
class Recipe:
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
