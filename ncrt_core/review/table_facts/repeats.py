"""Rows that repeat an earlier one. They make a class look larger than it is, and a model better."""

import numpy as np
import pandas as pd

from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.table_facts.fact import CheckedTable, ExportWith, SeeRows, TableFact, percent
from ncrt_core.wording import counted

MANY_IN_TABLE = 0.05
MANY_IN_CLASS = 0.25
FEWEST = 50


def find_repeats(table: CheckedTable) -> TableFact | None:
    """Counted as the export leaves them out: within a label, and within a side of the split."""
    data, names = table.data, [NO_LABEL, *table.data.labels.names]
    labels = data.labels.codes.astype(np.int64) + 1
    keys = (table.unique_row.astype(np.int64) * len(names) + labels) * 2 + data.held_out
    is_repeat = pd.Series(keys).duplicated().to_numpy()
    rows = np.bincount(labels, minlength=len(names))
    repeats = np.bincount(labels[is_repeat], minlength=len(names))
    total, distinct = int(repeats.sum()), rows - repeats
    swollen = repeats >= np.maximum(FEWEST, MANY_IN_CLASS * rows)
    if not swollen.any() and total < max(FEWEST, MANY_IN_TABLE * len(labels)):
        return None
    sentence = f"{total:,} rows ({percent(total, len(labels))}) repeat an earlier row."
    if swollen.any() and data.has_classes:
        worst = np.where(swollen, rows / distinct.clip(1), 0).argmax()
        ones = counted(distinct[worst], "distinct one")
        sentence += f" {names[worst]} has {rows[worst]:,} rows and {ones}."
    details = pd.DataFrame({"class": names, "rows": rows, "distinct": distinct, "repeats": repeats})
    return TableFact(
        "repeats",
        sentence,
        "They have its features and its label, though perhaps another time or host. A random split "
        "puts copies on both sides, which flatters a model. The export can keep one of each.",
        details[repeats > 0].sort_values("repeats", ascending=False, ignore_index=True),
        (ExportWith("distinct"), SeeRows("repeats of an earlier row", np.flatnonzero(is_repeat))),
    )
