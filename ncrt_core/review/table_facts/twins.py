"""Test rows with a twin in training. A model need only remember them."""

import numpy as np
import pandas as pd

from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.table_facts.fact import CheckedTable, ExportWith, SeeRows, TableFact, percent
from ncrt_core.wording import counted


def find_twins(table: CheckedTable) -> TableFact | None:
    data, sets = table.data, table.unique_row
    is_trained_on = np.zeros(len(sets), dtype=bool)
    is_trained_on[sets[~data.held_out]] = True
    rows = np.flatnonzero(data.held_out & is_trained_on[sets])
    if not len(rows):
        return None
    names, labels = [NO_LABEL, *data.labels.names], data.labels.codes + 1
    tested = np.bincount(labels[data.held_out], minlength=len(names))
    twins = np.bincount(labels[rows], minlength=len(names))
    details = pd.DataFrame({"class": names, "test rows": tested, "with a twin": twins})
    return TableFact(
        "twins",
        f"{counted(len(rows), 'test row')} ({percent(len(rows), tested.sum())}) "
        f"{'has' if len(rows) == 1 else 'have'} a twin in training.",
        "A twin has the same features, so those rows test a model's memory. The export can leave "
        "the twins out of training, which keeps the test split as it is.",
        details[twins > 0].sort_values("with a twin", ascending=False, ignore_index=True),
        (ExportWith("drop_twins"), SeeRows("held out, with a twin in training", rows)),
    )
