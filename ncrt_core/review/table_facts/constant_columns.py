"""Features that never vary, often because the flow tool never filled them in."""

import pandas as pd

from ncrt_core.review.table_facts.fact import CheckedTable, IgnoreColumns, TableFact
from ncrt_core.wording import cell_text, counted, listed

SAMPLE = 2_000


def find_constant_columns(table: CheckedTable) -> TableFact | None:
    features = table.data.features
    values = {
        str(name): cell_text(cells.iloc[0]) or "empty"
        for name, cells in features.items()
        if _is_constant(cells.iloc[:: 1 + len(cells) // SAMPLE]) and _is_constant(cells)
    }
    if not values:
        return None
    verb, names = "is" if len(values) == 1 else "are", listed(list(values), 3)
    return TableFact(
        "constant columns",
        f"{counted(len(values), 'column')} {verb} the same in every row: {names}.",
        "They tell a model nothing, and scaling them divides by zero. They do not harm the scan.",
        pd.DataFrame({"column": list(values), "always": list(values.values())}),
        (IgnoreColumns(tuple(values)),),
    )


def _is_constant(cells: pd.Series) -> bool:
    if pd.isna(first := cells.iloc[0]):
        return bool(cells.isna().all())
    return bool((cells == first).to_numpy(dtype=bool, na_value=False).all())
