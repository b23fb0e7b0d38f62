"""The boxes that ask for a condition on one column, in the Filter dialog and in a rule."""

import csv
from io import StringIO

import streamlit as st
from msgspec.structs import replace

from ncrt_core.io.cells import is_numeric
from ncrt_core.schema.filters import Filter, column_times, common_values, holds_addresses
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.numbers import read_number
from ncrt_core.schema.times import Times
from ncrt_core.wording import cell_text
from pages.common.text import show_text
from pages.common.typed import ask_texts


def filter_columns(data: LabelledTable) -> list[str]:
    return [name for name in data.table.frame if name != data.label]


def ask_condition(data: LabelledTable, start: Filter, *, key: str) -> Filter | None:
    """The boxes begin as `start`, which may name only a column. None while they are empty."""
    boxes = st.container()  # above the tick box, which must outlast a mistyped number
    negate = st.checkbox("Negate: take all other rows", start.negate, key=f"negate {key}")
    with boxes:
        if not _fits_the_boxes(data, start):
            show_text("Anything else in this condition is changed in the rules file.", "quiet")
            asked = replace(start, negate=False)
        elif times := column_times(data, start.column):
            asked = _ask_window(times, start, key)
        else:
            asked = _ask_values(data, start, key)
    return None if asked == Filter(start.column) else replace(asked, negate=negate)


def _fits_the_boxes(data: LabelledTable, condition: Filter) -> bool:
    """A file can say more than the boxes can, and none of it may be lost by opening them."""
    name, has_range = condition.column, (condition.min, condition.max) != (None, None)
    if name not in data.table.frame or "" in condition.values:
        return False
    if column_times(data, name):
        return not (condition.values or condition.networks or has_range)
    if (condition.start, condition.end) != (None, None):
        return False
    column = data.table.frame[name]
    if condition.networks:
        return holds_addresses(column) and not (condition.values or has_range)
    return is_numeric(column) or not has_range


def _ask_window(times: Times, start: Filter, key: str) -> Filter:
    style = "%Y-%m-%d %H:%M" if times.dated else "%H:%M"
    left, right = st.columns(2)
    first = left.text_input(
        "From", start.start or "", placeholder=f"{times.values.min():{style}}", key=f"from {key}"
    )
    last = right.text_input(
        "To", start.end or "", placeholder=f"{times.values.max():{style}}", key=f"to {key}"
    )
    zone = " Times are in UTC, unless you add an offset to a date and time." * times.in_utc
    st.caption(f"A time alone, such as 14:00, means that time on every day.{zone}")
    return Filter(start.column, start=first.strip() or None, end=last.strip() or None)


def _ask_values(data: LabelledTable, start: Filter, key: str) -> Filter:
    name, column = start.column, data.table.frame[start.column]
    addresses = holds_addresses(column)
    hint = "Addresses or 10.0.0.0/8" if addresses else "Values"
    st.session_state.setdefault(f"values {key}", _as_typed([*start.values, *start.networks]))
    typed = ask_texts("Is one of", common_values(data, name), key=f"values {key}", hint=hint)
    if addresses and any("/" in value for value in typed):
        return Filter(name, networks=typed)
    if not is_numeric(column):
        return Filter(name, typed)
    # As text, since a number box holds a float, which cannot tell long ids apart.
    boxes = zip(st.columns(2), ("At least", "At most"), (start.min, start.max), strict=True)
    ends = [
        place.text_input(word, cell_text(end, None), key=f"{word} {key}", live=True).strip()
        for place, word, end in boxes
    ]
    low, high = (read_number(end, name) if end else None for end in ends)
    return Filter(name, typed, low, high)


def _as_typed(values: list[object]) -> str:
    line = StringIO()
    csv.writer(line).writerow(cell_text(value, digits=None) for value in values)
    return line.getvalue().strip()
