"""Injecting noise into labels, to measure a method against known errors."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector, spell
from ncrt_core.errors import InputError
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.io.cells import fold
from ncrt_core.methods.noise_model import NoiseModel
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.schema.agreement import cross_counts
from ncrt_core.schema.labelled_table import LabelledTable, Labels
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import TableOptions, as_tuple, one_or_several

NOISE_KINDS = {
    "uniform": "A row takes any other class, all equally likely.",
    "missed": "An attack row becomes benign.",
    "swap": "An attack row becomes benign, and a benign row takes a random attack class.",
    "boundary": "The rows nearest another class take that class.",
    "ramp": "The nearer a row is to another class, the likelier it is to take that class.",
    "block": "Whole clusters of an attack become benign.",
}
BY_CHANCE = {"uniform", "missed", "swap"}  # the others depend on where a row lies
NEED_BENIGN = {"missed", "swap", "block"}
MAX_RATE = 90.0  # percent: the most that the pages and the experiments offer


def mixture(kinds: Iterable[str]) -> str:
    """As in "uniform+block": in one order, so that equal mixtures have equal names."""
    wanted = list(kinds)
    if unknown := [kind for kind in wanted if kind not in NOISE_KINDS]:
        names = ", ".join(NOISE_KINDS)
        raise InputError(f'There is no noise kind "{unknown[0]}". Choose from {names}.')
    return "+".join(kind for kind in NOISE_KINDS if kind in wanted)


@dataclass(frozen=True)
class Noise:
    kind: str  # or several joined by "+", which share the rate evenly
    percent: float
    seed: int = 0
    benign: str | tuple[str, ...] | None = None  # left out: the table's own

    def __post_init__(self) -> None:
        mixture(self.kinds)
        if not 0 <= self.percent <= 100:
            raise InputError(f"A noise rate runs from 0 to 100, not {self.percent:g}.")

    def __str__(self) -> str:
        return f"{self.kind}-{self.percent:g}, seed {self.seed}"

    @property
    def kinds(self) -> list[str]:
        return self.kind.split("+")

    @property
    def summary(self) -> str:
        if len(self.kinds) == 1:
            return NOISE_KINDS[self.kind]
        return f"A mixture: each kind acts at {self.percent / len(self.kinds):.3g}%."

    def hides_the_truth(self, classes: int) -> bool:
        """Some wrong label is as common as the right one, so the table cannot say which is."""
        limits = {"uniform": 100 * (classes - 1) / classes, "swap": 50}
        return self.percent >= limits.get(self.kind, np.inf)

    def settled_for(self, data: LabelledTable) -> "Noise":
        """With the benign classes named where it matters, so that equal noise compares equal."""
        if not data.has_classes:
            raise InputError("Noise can only be injected into a table with two classes or more.")
        benign, own = None, one_or_several(data.benign_classes)
        if NEED_BENIGN & set(self.kinds) and (benign := self.benign or own) is None:
            raise InputError(
                f'"{self.kind}" noise needs to know which class is benign.',
                command="Name it with --benign.",
                dashboard="Choose it under “Benign classes” on the Data page.",
            )
        return Noise(mixture(self.kinds), float(self.percent), self.seed, benign)


def parse_noise(text: str, seed: int) -> Noise:
    kind, _, percent = text.partition("-")
    try:
        rate = float(percent)
    except ValueError:
        raise InputError(
            f'Noise is written like "uniform-20" or "uniform+block-20", not "{text}".'
        ) from None
    return Noise(kind, rate, ScanConfig(seed=seed).seed)  # a config refuses a seed out of range


def noisy_codes(
    truth: IntVector, names: tuple[str, ...], noise: Noise, rows: FloatMatrix | None = None
) -> IntVector:
    """`noise` is settled. Only the kinds that are not `BY_CHANCE` need the encoded `rows`."""
    rng, share = np.random.default_rng(noise.seed), noise.percent / 100 / len(noise.kinds)
    draw = np.where(truth == UNLABELLED, np.inf, rng.random(len(truth)))
    other = (truth + rng.integers(1, len(names), len(truth))) % len(names)
    benign = [names.index(name) for name in as_tuple(noise.benign or ())] or [UNLABELLED]
    is_benign, attacks = np.isin(truth, benign), np.setdiff1d(np.arange(len(names)), benign)
    missed, false_alarm = np.where(is_benign, truth, benign[0]), other
    if len(benign) > 1 and len(attacks):  # `other` may be another benign class
        false_alarm = rng.choice(attacks, len(truth))
    swap = np.where(is_benign, false_alarm, missed)
    becomes = {"uniform": other, "missed": missed, "swap": swap}
    given = truth
    for place, kind in enumerate(noise.kinds):
        if kind in BY_CHANCE:
            hit = (place * share <= draw) & (draw < (place + 1) * share)
            given = np.where(hit, becomes[kind], given)
            continue
        # Imported late, since every command reads this module and scikit-learn is slow to load.
        from ncrt_core.pipeline.injection.by_position import cross_boundaries, miss_blocks

        assert rows is not None
        if kind == "block":
            given = miss_blocks(rows, truth, given, share, benign, rng)
        else:
            given = cross_boundaries(rows, truth, given, share, rng, gradually=kind == "ramp")
    return given


def _places(data: LabelledTable) -> FloatMatrix:
    """By the columns' default roles, so that changing a role moves no injected error."""
    with suppress(InputError):  # unless the analyst's are the only features there are
        data = label_table(data.table, TableOptions(data.label))
    return fit_encoding(data.features).apply(data.features).astype(np.float64)


def _fixed_order(labels: Labels) -> list[int]:
    """The classes as they stand with nothing held out, so that a test split moves no error."""
    keys = [(v if isinstance(v, int | float) else np.inf, fold(v)) for v in labels.values]
    return sorted(range(len(keys)), key=keys.__getitem__)


def inject_noise(data: LabelledTable, noise: Noise) -> LabelledTable:
    """The same table with noise in its label column; nothing in it recalls the true labels."""
    labels = data.labels
    rows = None if BY_CHANCE.issuperset(noise.kinds) else _places(data)
    order = _fixed_order(labels)
    truth = np.append(np.argsort(order), UNLABELLED)[labels.codes]
    drawn = noisy_codes(truth, tuple(labels.names[c] for c in order), noise.settled_for(data), rows)
    return with_labels(data, np.append(order, UNLABELLED)[drawn])


def with_labels(data: LabelledTable, codes: IntVector) -> LabelledTable:
    labels, frame = data.labels, data.table.frame
    cells = frame[data.label].astype(object)
    cells = cells.where(codes == labels.codes, spell(labels.values, codes))
    table = replace(data.table, frame=frame.assign(**{data.label: cells.infer_objects()}))
    return replace(data, table=table, labels=replace(labels, codes=codes))


def injected_matrix(truth: IntVector, given: IntVector, names: tuple[str, ...]) -> pd.DataFrame:
    """The transition matrix that the noise turned out to have."""
    known = truth != UNLABELLED
    counts = cross_counts(truth[known], given[known], (len(names), len(names)))
    return NoiseModel.from_counts(counts).to_frame(names, truth)
