"""A second opinion as Python gives it: the names of columns, or the values themselves."""

import numpy as np
import pandas as pd

from ncrt_core.api.inputs import ArrayLike, by_position
from ncrt_core.arrays import UNLABELLED
from ncrt_core.errors import InputError
from ncrt_core.findings.opinion import UNNAMED
from ncrt_core.io.names import in_quotes
from ncrt_core.io.reading import table_from_frame
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.options import Names

FIRST_ROWS = 1_000


def names_columns(opinion: Names | ArrayLike) -> bool:
    """A list of verdicts repeats itself, and one of columns does not."""
    is_texts = isinstance(opinion, list | tuple) and all(isinstance(o, str) for o in opinion)
    return isinstance(opinion, str) or (is_texts and len(set(opinion)) == len(opinion))


def opinion_cells(values: ArrayLike, index: pd.Index, data: LabelledTable) -> pd.DataFrame:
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


def copies_among_features(cells: pd.DataFrame, data: LabelledTable) -> list[str]:
    """`opinion=df["verdict"]` leaves that column in the table, where it must be no feature."""

    def same(feature: pd.Series, own: pd.Series) -> bool:
        return feature.astype("string").equals(own.astype("string"))

    heads = [
        (own, own[:FIRST_ROWS].astype("string")) for _, own in cells.items() if own.nunique() > 1
    ]
    return [
        str(name)
        for name, feature in data.features.items()
        if any(same(feature[:FIRST_ROWS], head) and same(feature, own) for own, head in heads)
    ]
