"""The columns of a known dataset that were given a header of somebody's own."""

from collections.abc import Mapping

import pandas as pd

from ncrt_core.known_columns import KNOWN


def published_names(columns: Mapping[str, pd.Series]) -> dict[str, str]:
    """For each name that the dataset's makers use, the column that stands in its place."""
    row = [str(column.iloc[0]) for column in columns.values()]
    known = next(filter(None, (tool.header_for(row) for tool in KNOWN.tools)), ())
    return dict(zip(known, columns, strict=False))
