"""A rule's conditions in its form: adding, changing and removing them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from ncrt_core.identifiers import new_id
from ncrt_core.schema.filters import Filter
from ncrt_core.schema.labelled_table import LabelledTable
from pages.common.text import errors_shown, show_text
from pages.views.shared.conditions import ask_condition, filter_columns


@dataclass
class Line:
    start: Filter
    is_open: bool = False  # its boxes are shown, and say what the condition is now
    key: str = field(default_factory=new_id)


def ask_conditions(
    data: LabelledTable, lines: list[Line], offers: Sequence[Filter]
) -> list[Filter | None]:
    """None for one that is empty or mistyped. The buttons change `lines`."""
    with st.container(gap="xsmall"):
        conditions = [_ask_line(data, lines, line) for line in lines]
        if not lines:
            show_text("With no condition, the rule takes every row of its labels.", "quiet")
    _ask_addition(data, lines, [offer for offer in offers if offer not in conditions])
    return conditions


def _ask_line(data: LabelledTable, lines: list[Line], line: Line) -> Filter | None:
    condition = None if line.is_open else line.start
    with st.container(border=line.is_open, gap="xsmall"):
        heading = st.container(horizontal=True, vertical_alignment="center")
        if line.is_open:
            with errors_shown():
                condition = ask_condition(data, line.start, key=line.key)
    with heading:
        words = condition.words if condition else f"{line.start.column} …"
        show_text(f"{'Where' if line is lines[0] else 'and'} {words}")
        if not line.is_open:
            opening = (line, "is_open", True)
            st.button(
                "Change", key=f"open {line.key}", type="tertiary", on_click=setattr, args=opening
            )
        st.button(
            "Remove", key=f"remove {line.key}", type="tertiary", on_click=lines.remove, args=(line,)
        )
    return condition


def _ask_addition(data: LabelledTable, lines: list[Line], offers: list[Filter]) -> None:
    state = st.session_state

    def add(key: str) -> None:
        picked, state[key] = state[key], None
        if picked is not None:
            is_column = isinstance(picked, str)
            lines.append(Line(Filter(picked) if is_column else picked, is_open=is_column))

    pickers: dict[str, Sequence[str | Filter]] = {
        "Add a condition on a column": filter_columns(data),
        "Add a condition that the rows meet": offers,
    }
    with st.container(horizontal=True):
        for label, options in pickers.items():
            if options:
                st.selectbox(
                    label,
                    options,
                    index=None,
                    format_func=lambda option: option if isinstance(option, str) else option.words,
                    placeholder=label,
                    label_visibility="collapsed",
                    key=label,
                    on_change=add,
                    args=(label,),
                )
