"""Conditions that describe some rows, from which to start a rule."""

from collections.abc import Iterator

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.findings.rule_fitting import few_values
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.schema.filters import Filter, passing, start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.numbers import read_number

COVERAGE = 0.97  # of a group, that each suggested condition must keep
MAX_CONDITIONS = 4
CONTEXT_PREFERENCE = 3.0  # hosts and times are what an analyst can check


def suggest_filters(data: LabelledTable, rows: IntVector, peers: BoolVector) -> tuple[Filter, ...]:
    """A few conditions that keep `rows` and shut out the rest of `peers`, their class."""
    strangers = peers.copy()
    strangers[rows] = False
    offers = {condition: passing(data, condition) for condition in fitting_filters(data, rows)}
    context = {column.name for column in data.columns if column.role == "context"}
    chosen: list[Filter] = []
    while offers and len(chosen) < MAX_CONDITIONS and (strangers.any() or not chosen):
        shut_out = {c: int((strangers & ~passes).sum()) for c, passes in offers.items()}
        best = max(
            offers, key=lambda c: shut_out[c] * (CONTEXT_PREFERENCE if c.column in context else 1)
        )
        if chosen and not shut_out[best]:
            break
        chosen.append(best)
        strangers &= offers.pop(best)
    return tuple(chosen)


def fitting_filters(data: LabelledTable, rows: IntVector) -> Iterator[Filter]:
    """For each column that has one, a condition that nearly all of the rows meet."""
    hosts = map(data.fields.get, ("source", "destination"))
    for name in dict.fromkeys(filter(None, [*hosts, *data.feature_names])):
        column = data.table.frame[name].iloc[rows]
        if usual := few_values(data, name, rows, coverage=COVERAGE):
            yield usual
        elif is_numeric(column) and np.isfinite(as_numbers(column)).all():
            # Through text, which keeps whole numbers whole and a float32 as short as it looks.
            low, high = (read_number(str(end), name) for end in (column.min(), column.max()))
            yield Filter(name, min=low, max=high)
    if times := start_times(data):
        day = times.on_busiest_day(rows)
        if len(day) >= COVERAGE * len(rows):
            start = data.fields.columns["start"]
            style = "%Y-%m-%d %H:%M" if times.dated else "%H:%M"
            yield Filter(start, start=f"{day.min():{style}}", end=f"{day.max():{style}}")
