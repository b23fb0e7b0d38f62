"""Whether a column that is no label is evidence, and of what kind."""

from collections.abc import Mapping

import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.io.names import find_column
from ncrt_core.io.table import Table
from ncrt_core.schema.feature_values import as_feature
from ncrt_core.schema.flow_fields import CHOSEN
from ncrt_core.schema.labelled_table import Column
from ncrt_core.schema.options import TableOptions


def assign_roles(
    table: Table, label: Column, context: Mapping[str, str], options: TableOptions
) -> tuple[dict[str, pd.Series], tuple[Column, ...], list[str]]:
    """The columns' cells, their roles, and notes. `context` has a reason for each of its own."""
    names = [str(name) for name in table.frame.columns]
    ignored = {find_column(name, names, where=table.name) for name in options.ignore}
    used = {find_column(name, names, where=table.name) for name in options.use}
    if clash := sorted(used & (ignored | {label.name})):
        other = "the label" if clash[0] == label.name else "ignored"
        raise InputError(f'"{clash[0]}" cannot be both a feature and {other}. Choose one.')
    frame, columns, notes = {name: table.frame[name] for name in names}, [], []
    for name in names:
        reason = CHOSEN if name in ignored else context.get(name)
        if name == label.name:
            columns.append(label)
        elif reason and name not in used:
            columns.append(Column(name, "context", reason))
        else:
            frame[name], note = as_feature(name, frame[name])
            notes += [note] if note else []
            if pd.api.types.is_numeric_dtype(frame[name]):
                columns.append(Column(name, "number", CHOSEN if name in used else "holds numbers"))
            else:
                columns.append(Column(name, "category", CHOSEN if name in used else "holds text"))
    if all(column.role in ("label", "context") for column in columns):
        raise InputError(
            f"{table.name} has no feature columns, only a label and context.",
            command="Add measurements of the flows, or make a column a feature with --use.",
            dashboard="At least one column must be a measurement of the flows.",
        )
    return frame, tuple(columns), notes
