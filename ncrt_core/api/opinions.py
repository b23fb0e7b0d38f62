"""A second opinion as Python gives it: the names of columns, or the values themselves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ncrt_core.api.inputs import ArrayLike, Given, by_position
from ncrt_core.arrays import UNLABELLED, IntVector
from ncrt_core.errors import InputError
from ncrt_core.findings.opinion import UNNAMED
from ncrt_core.io.cells import as_numbers, fold
from ncrt_core.io.names import in_quotes
from ncrt_core.io.reading import table_from_frame
from ncrt_core.schema.label_choice import NEW_LABEL
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.options import Names, TableOptions

FIRST_ROWS = 1_000


def names_columns(opinion: Names | ArrayLike) -> bool:
    """A list of verdicts repeats itself, and one of columns does not."""
    is_texts = isinstance(opinion, list | tuple) and all(isinstance(o, str) for o in opinion)
    return isinstance(opinion, str) or (is_texts and len(set(opinion)) == len(opinion))


def by_name_if_own(opinion: Names | ArrayLike | None, given: Given) -> Names | ArrayLike | None:
    """A column of the table must be known as the opinion before a label is chosen, as it may be."""
    frame, name = given.source, getattr(opinion, "name", None)
    if not (isinstance(frame, pd.DataFrame) and isinstance(name, str) and name in frame):
        return opinion
    is_own = fold(name) != fold(given.label or NEW_LABEL) and frame[name].equals(opinion)
    return name if is_own else opinion


@dataclass(frozen=True, eq=False)
class GivenOpinion:
    columns: Names = ()  # of the table
    cells: pd.DataFrame | None = None  # for one that is in no column
    copies: tuple[str, ...] = ()  # columns that it was made from

    def laid_over(self, options: TableOptions) -> TableOptions:
        return options.updated(opinion=self.columns, ignore=self.copies)


def given_values(
    values: ArrayLike, index: pd.Index, data: LabelledTable, order: IntVector | slice
) -> GivenOpinion:
    """`opinion=df["score"] > 0.5` leaves that column in the table, where it must be no feature.

    `order` puts the caller's rows in the table's order.
    """
    cells = _cells(values, index, data).iloc[order].reset_index(drop=True)
    others = data.table.frame.drop(columns=data.label)
    equal = [name for _, own in cells.items() for name in _equal_columns(own, others)]
    if equal and cells.shape[1] == 1:
        first, *rest = sorted(equal, key=lambda name: name not in cells)
        return GivenOpinion(first, None, tuple(rest))
    return GivenOpinion((), cells, (*equal, *(name for name in cells if name in others)))


def _cells(values: ArrayLike, index: pd.Index, data: LabelledTable) -> pd.DataFrame:
    """Unnamed probabilities are in the sorted order of the labels, as scikit-learn gives them."""
    cells = by_position(values, index, "The opinion")
    if isinstance(cells.columns, pd.RangeIndex):
        trained = np.setdiff1d(data.labels.codes[~data.held_out], [UNLABELLED])
        codes = trained if len(trained) == cells.shape[1] else range(len(data.labels.names))
        classes = [data.labels.names[c] for c in sorted(codes, key=lambda c: _order(data, c))]
        if cells.shape[1] == 1 or cells.shape[1] == 2 < len(classes):
            cells = cells.iloc[:, -1].to_frame(UNNAMED)
        elif cells.shape[1] == len(classes):
            cells = cells.set_axis(classes, axis="columns")
        else:
            raise InputError(
                f"The opinion has {cells.shape[1]} columns, and the table has {len(classes)} "
                f"classes: {in_quotes(classes)}. Give a DataFrame with its columns named by class."
            )
    return table_from_frame(cells).frame


def _order(data: LabelledTable, code: int) -> tuple[bool, object]:
    value = data.labels.values[code]
    return isinstance(value, str), value


def _equal_columns(own: pd.Series, frame: pd.DataFrame) -> list[str]:
    def same(first: pd.Series, second: pd.Series) -> bool:
        if is_numeric_dtype(first) and is_numeric_dtype(second):
            return np.allclose(as_numbers(first), as_numbers(second), atol=0, equal_nan=True)
        return first.astype("string").equals(second.astype("string"))

    head = own.iloc[:FIRST_ROWS]
    alike = (name for name in frame if same(frame[name].iloc[:FIRST_ROWS], head))
    return [name for name in alike if same(frame[name], own)] if own.nunique() > 1 else []
