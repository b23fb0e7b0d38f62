"""A table as training rows, which get noise, and test rows, on which nothing is fitted."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector, spell
from ncrt_core.errors import InputError
from ncrt_core.experiments.task import Task
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.pipeline.injection.noise import Noise, injected_matrix, noisy_codes
from ncrt_core.schema.duplicates import unique_rows
from ncrt_core.schema.labelled_table import Families, LabelledTable, Labels

TRAIN_ROWS = 10_000
TEST_ROWS = 1_000  # a table that cannot spare these as well is halved
MIN_ROWS = 20


@dataclass(frozen=True, eq=False)
class Split:
    names: tuple[str, ...]
    benign: tuple[int, ...]
    rows: FloatMatrix
    truth: IntVector
    test_rows: FloatMatrix
    test_truth: IntVector
    table: LabelledTable  # the training rows' features, with classes for labels and none given
    novel: BoolVector  # the test rows that have no duplicate in training

    def noisy(self, noise: Noise) -> IntVector:
        return noisy_codes(self.truth, self.names, noise.settled_for(self.table), self.rows)

    def task(self, given: IntVector, seed: int) -> Task:
        """With copies, so that a method which writes to its input changes nothing for the next."""
        frame = self.table.features.assign(**{self.table.label: spell(self.names, given)})
        table = self.table.with_rows(frame, given.copy())
        benign = next(iter(self.benign), None)
        return Task(self.rows.copy(), given.copy(), len(self.names), seed, benign, table)


def training_size(data: LabelledTable, wanted: int | None) -> int:
    labelled = data.labels.codes != UNLABELLED
    total, free = int(labelled.sum()), int((labelled & ~data.held_out).sum())
    most = min(free, total - MIN_ROWS)
    if most < MIN_ROWS:
        raise InputError(
            f"{data.table.name} has too few labelled rows for an experiment, which needs "
            f"{MIN_ROWS} to train on and {MIN_ROWS} to test on."
        )
    if wanted is None:
        return min(TRAIN_ROWS if total >= TRAIN_ROWS + TEST_ROWS else total // 2, most)
    if not MIN_ROWS <= wanted <= most:
        raise InputError(f"This table allows {MIN_ROWS} to {most:,} training rows, not {wanted:,}.")
    return wanted


def split_table(data: LabelledTable, train_rows: int | None, seed: int) -> Split:
    """Each class keeps its share. Held-out rows are only tested on, and unlabelled ones unused."""
    rng = np.random.default_rng([seed, 0x5917])  # not the noise's stream
    names = data.families.names
    labelled = data.labels.codes != UNLABELLED
    truth = data.families.of_label[data.labels.codes]
    free = rng.permutation(np.flatnonzero(labelled & ~data.held_out))
    by_class = pd.Series(free).groupby(truth[free])
    turn = (by_class.cumcount() + 0.5) / by_class.transform("size")
    training = np.zeros(len(truth), dtype=bool)
    training[free[np.argsort(turn, kind="stable")[: training_size(data, train_rows)]]] = True
    testing = labelled & ~training

    rows = fit_encoding(data.features[training]).apply(data.features)
    unique_row = unique_rows(data.features).of_row
    blank = np.full(training.sum(), UNLABELLED)
    by_class_only = replace(
        data,
        labels=Labels(names, names, blank),
        families=Families.named([*names]),
        benign_classes=data.benign_families,
    )
    return Split(
        names=names,
        benign=tuple(map(names.index, data.benign_families)),
        rows=rows[training],
        truth=truth[training],
        test_rows=rows[testing],
        test_truth=truth[testing],
        table=by_class_only.with_rows(data.features[training].reset_index(drop=True), blank),
        novel=~np.isin(unique_row[testing], unique_row[training]),
    )


@lru_cache(maxsize=8)
def injected_transitions(data: LabelledTable, train_rows: int | None, noise: Noise) -> pd.DataFrame:
    """What the noise does to the training labels of its seed."""
    split = split_table(data, train_rows, noise.seed)
    return injected_matrix(split.truth, split.noisy(noise), split.names)
