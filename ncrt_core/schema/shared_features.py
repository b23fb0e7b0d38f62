"""One table's columns, read as another table's features."""

import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.names import in_quotes
from ncrt_core.io.table import Table
from ncrt_core.schema.feature_values import as_feature
from ncrt_core.schema.labelled_table import LabelledTable


def features_like(table: Table, example: LabelledTable) -> pd.DataFrame:
    """Matched by name, and of the example's types whatever these rows alone would suggest."""
    own = {fold(name): name for name in table.frame} | {name: name for name in table.frame}
    found = {name: own.get(name, own.get(fold(name))) for name in example.feature_names}
    if missing := [name for name, match in found.items() if match is None]:
        raise InputError(
            f"{table.name} lacks features that {example.table.name} has: {in_quotes(missing)}. "
            "Make both with the same flow tool, or make those columns context in the other."
        )
    features = {}
    for name, match in found.items():
        column = as_feature(name, table.frame[match])[0]
        if pd.api.types.is_numeric_dtype(example.table.frame[name]):
            features[name] = pd.to_numeric(column, errors="coerce")
        else:
            features[name] = table.frame[match].astype("str").str.strip()
    return pd.DataFrame(features, copy=False)
