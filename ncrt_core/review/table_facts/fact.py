"""What a check is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.schema.labelled_table import LabelledTable

ExportOption = Literal["distinct", "drop_twins"]  # fields of `ExportOptions`


@dataclass(frozen=True, eq=False)
class CheckedTable:
    data: LabelledTable
    unique_row: IntVector  # the same number, counted from 0, for rows with the same features

    @cached_property
    def training(self) -> BoolVector:
        """The rows whose labels a check may learn from."""
        return (self.data.labels.codes != UNLABELLED) & ~self.data.held_out


@dataclass(frozen=True, eq=False)
class SeeRows:
    about: str  # as a selection or the history names them
    rows: IntVector


@dataclass(frozen=True, eq=False)
class DropRows:
    about: str
    rows: IntVector


@dataclass(frozen=True)
class ExportWith:
    option: ExportOption


@dataclass(frozen=True)
class IgnoreColumns:
    columns: tuple[str, ...]


Remedy = SeeRows | DropRows | ExportWith | IgnoreColumns


@dataclass(frozen=True, eq=False)
class TableFact:
    kind: str
    sentence: str
    advice: str  # why it matters, and what to do about it
    details: pd.DataFrame
    remedies: tuple[Remedy, ...]  # the likeliest first
    line_rows: tuple[SeeRows, ...] = ()  # one for each line of `details`, or none


def percent(part: float, whole: float) -> str:
    """Never 0% for some, nor 100% for less than all."""
    share = 100 * part / whole
    if 0 < share < 1:
        return "under 1%"
    return f"{np.floor(share) if share > 99 else share:.0f}%"
