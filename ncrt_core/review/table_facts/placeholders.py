"""Columns that write -1 for "none". It is a convention, but a model takes it for a measurement."""

from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.review.table_facts.fact import CheckedTable, SeeRows, TableFact
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import counted, listed

LEAST_SHARE = 0.01  # a rarer -1 is more likely a clock that stepped back
SAMPLE = 10_000


@lru_cache(maxsize=1)
def placeholder_rows(data: LabelledTable) -> dict[str, IntVector]:
    """By column, where -1 is common and the only negative value."""
    found: dict[str, IntVector] = {}
    for name, cells in data.features.items():
        sample = cells.iloc[:: 1 + len(cells) // SAMPLE]
        # A flag of -1 and 1 has no "none".
        if is_numeric(cells) and sample.isin([-1]).mean() >= LEAST_SHARE and sample.max() != 1:
            numbers = as_numbers(cells)
            rows = np.flatnonzero(numbers < 0)
            if (numbers[rows] == -1).all():
                found[str(name)] = rows.astype(np.int32)
    return found


def find_placeholders(table: CheckedTable) -> TableFact | None:
    if not (found := placeholder_rows(table.data)):
        return None
    is_marked = np.zeros_like(table.data.held_out)
    for rows in found.values():
        is_marked[rows] = True
    return TableFact(
        "placeholders",
        f"-1 stands for “none” in {listed(list(found), 3)}, in {counted(is_marked.sum(), 'row')}.",
        "That is the flow tool's convention, as for the TCP window of a UDP flow, and the rows are "
        "sound. Treat it as missing before you average or take logarithms.",
        pd.DataFrame({"column": list(found), "rows": [len(rows) for rows in found.values()]}),
        (SeeRows("-1 for “none” in some column", np.flatnonzero(is_marked)),),
        tuple(SeeRows(f"{name} is -1", rows) for name, rows in found.items()),
    )
