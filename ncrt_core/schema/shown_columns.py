"""The columns that an analyst recognises a row by, and how their cells are shown."""

import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import is_numeric
from ncrt_core.schema.filters import start_times
from ncrt_core.schema.labelled_table import LabelledTable

LEADING_FIELDS = ("start", "source", "destination", "destination_port")


def context_columns(data: LabelledTable) -> list[str]:
    """Those that stay out of the distance, with the time and the addresses first."""
    others = [column.name for column in data.columns if column.role == "context"]
    return list(dict.fromkeys([*filter(None, map(data.fields.get, LEADING_FIELDS)), *others]))


def shown_cells(data: LabelledTable, name: str, rows: IntVector) -> pd.Series:
    """Those rows' cells of a column, with seconds since 1970 shown as a time."""
    column = data.table.frame[name]
    if name == data.fields.get("start") and is_numeric(column) and (times := start_times(data)):
        return times.values.iloc[rows].dt.floor("s")
    return column.iloc[rows]
