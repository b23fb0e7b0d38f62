"""Spoiling labels on purpose, to measure a method against known errors."""

from dataclasses import dataclass, replace

import numpy as np

from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.errors import InputError
from ncrt_core.review.decisions import spell
from ncrt_core.tables import LabelledTable

NOISE_KINDS = {
    "uniform": "A row takes any other class, all equally likely.",
    "missed": "An attack row becomes benign.",
    "swap": "An attack row becomes benign, and a benign row takes a random attack class.",
}


@dataclass(frozen=True)
class Noise:
    kind: str
    percent: float
    seed: int = 0
    benign: str | None = None  # left out: the table's own

    def __post_init__(self) -> None:
        if self.kind not in NOISE_KINDS:
            kinds = ", ".join(NOISE_KINDS)
            raise InputError(f'There is no noise kind "{self.kind}". Choose from {kinds}.')
        if not 0 <= self.percent <= 100:
            raise InputError(f"A noise rate runs from 0 to 100, not {self.percent:g}.")

    def __str__(self) -> str:
        return f"{self.kind}-{self.percent:g}, seed {self.seed}"

    def settled_for(self, data: LabelledTable) -> "Noise":
        """With the benign class named where it matters, so that equal noise compares equal."""
        benign = None if self.kind == "uniform" else self.benign or data.benign
        if self.kind != "uniform" and benign is None:
            raise InputError(
                f'"{self.kind}" noise needs to know which class is benign. Name it with --benign.'
            )
        return replace(self, percent=float(self.percent), benign=benign)


def parse_noise(text: str, seed: int) -> Noise:
    kind, _, percent = text.partition("-")
    try:
        rate = float(percent)
    except ValueError:
        raise InputError(f'Noise is written like "uniform-20", not "{text}".') from None
    return Noise(kind, rate, seed)


def spoil_codes(truth: IntVector, names: tuple[str, ...], noise: Noise) -> IntVector:
    rng = np.random.default_rng(noise.seed)
    hit = (rng.random(len(truth)) < noise.percent / 100) & (truth != UNLABELLED)
    other = (truth + rng.integers(1, len(names), len(truth))) % len(names)
    if noise.benign is not None:
        benign = names.index(noise.benign)
        other = np.where((truth == benign) & (noise.kind == "swap"), other, benign)
    return np.where(hit, other, truth)


def spoil(data: LabelledTable, noise: Noise) -> LabelledTable:
    """The same table with its label column spoiled; nothing in it recalls the true labels."""
    labels, frame = data.labels, data.table.frame
    codes = spoil_codes(labels.codes, labels.names, noise.settled_for(data))
    cells = frame[data.label].astype(object)
    cells = cells.where(codes == labels.codes, spell(labels.values, codes))
    table = replace(data.table, frame=frame.assign(**{data.label: cells.infer_objects()}))
    return replace(data, table=table, labels=replace(labels, codes=codes))
