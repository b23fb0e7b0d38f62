"""Public tables as cases: rows, the labels that a method is given, and the true ones."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from ncrt_core.api.inputs import load_table
from ncrt_core.arrays import spell
from ncrt_core.io.reading import table_from_frame
from ncrt_core.pipeline.injection.noise import inject_noise, parse_noise
from ncrt_core.samples.catalogue import public_samples
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Grouping, TableOptions

ROWS = 10_000
MAIN_TABLES = ("nsl-kdd", "cic-ids2017", "cic-ids2017-corrected", "dohbrw-2020", "unsw-nb15")
Line = dict[str, Any]  # of a result file
Job = partial[list[Line]]


@dataclass(frozen=True, eq=False)
class Case:
    frame: pd.DataFrame  # with the given labels in "label"
    truth: np.ndarray

    @property
    def given(self) -> np.ndarray:
        return self.frame["label"].to_numpy(object)

    @property
    def data(self) -> LabelledTable:
        return label_table(table_from_frame(self.frame), TableOptions("label"))

    def labelled(self, given: np.ndarray) -> "Case":
        return replace(self, frame=self.frame.assign(label=given))

    def sample(self, rows: int | None, seed: int) -> "Case":
        """In the table's own order."""
        picked = np.sort(np.random.default_rng(seed).permutation(len(self.truth))[:rows])
        return self.where(picked)

    def where(self, rows: np.ndarray) -> "Case":
        return Case(self.frame.iloc[rows].reset_index(drop=True), self.truth[rows])

    def with_noise(self, noise: str, seed: int) -> "Case":
        if noise == "none":
            return self
        labels = inject_noise(self.data, parse_noise(noise, seed)).labels
        return self.labelled(spell(labels.names, labels.codes))


@cache
def read_sample(name: str, grouping: Grouping = "detailed") -> LabelledTable:
    return label_table(load_table(public_samples()[name].fetch()), TableOptions(grouping=grouping))


def published(name: str, grouping: Grouping = "detailed", *, context: bool = False) -> Case:
    """A whole table, with its published labels taken as true. No other label column is in it."""
    data = read_sample(name, grouping)
    classes = spell(data.families.names, data.families.classes_of(data.labels.codes))
    fields = map(data.fields.get, ("source", "source_port", "destination", "start"))
    extra = [name for name in fields if context and name]
    frame = data.table.frame[list(dict.fromkeys([*extra, *data.feature_names]))]
    return Case(frame.assign(label=classes), classes)


def injected(name: str, noise: str, seed: int) -> Case:
    """The main tables have their attacks grouped into families; the others keep every class."""
    grouping: Grouping = "family" if name in MAIN_TABLES else "detailed"
    return published(name, grouping).sample(ROWS, seed).with_noise(noise, seed)
