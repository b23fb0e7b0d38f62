"""How the open table is read, with the means to change it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from ncrt_core.errors import EXPECTED_ERRORS, explain
from ncrt_core.review.overview import class_counts, holdout_offers, reading_notes
from ncrt_core.tables import Choices
from ncrt_core.workspace.choices import recall_choices, with_roles
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.opening import open_dataset
from pages.widgets.session import switch_to
from pages.widgets.text import flash, show_text

GROUPINGS = {
    "detailed": "Each label",
    "family": "Attack families",
    "binary": "Attack against benign",
}
TABLE_HEIGHT = 277


def _setting(desk: Desk, name: str, change: Callable[[Any], Choices]) -> dict[str, Any]:
    """A widget's key and callback. It shows what is stored, and stores what can be read."""
    key = f"{name} {desk.dataset.id} {hash(desk.choices)} {st.session_state.get('refusals', 0)}"

    def store() -> None:
        choices, sources = change(st.session_state[key]), desk.dataset.sources(desk.workspace)
        noise = desk.dataset.noise if choices.label == desk.dataset.label else None
        try:
            switch_to(open_dataset(desk.workspace, sources, choices, noise))
        except EXPECTED_ERRORS as error:
            st.session_state["refusals"] = st.session_state.get("refusals", 0) + 1
            flash(explain(error), "error")

    return {"key": key, "on_change": store}


def show_classes(desk: Desk) -> None:
    data, choices = desk.data, desk.choices
    names = [name for name in data.table.frame if name != data.table.file_column]
    st.subheader("Labels", anchor=False)
    column, grouping = st.columns(2)
    column.selectbox(
        "Label column",
        names,
        names.index(data.label),
        **_setting(desk, "label", lambda n: recall_choices(desk.workspace, desk.dataset.files, n)),
    )
    grouping.selectbox(
        "Tell apart",
        GROUPINGS,
        list(GROUPINGS).index(choices.grouping),
        format_func=GROUPINGS.__getitem__,
        help="Rows that nobody changes keep their detailed label either way.",
        **_setting(desk, "grouping", lambda grouping: replace(choices, grouping=grouping)),
    )
    counts = pd.Series(class_counts(data))
    st.dataframe(
        {"Class": counts.index, "Rows": counts, "Share": 100 * counts / len(data.table.frame)},
        hide_index=True,
        height=min(TABLE_HEIGHT, 37 + 30 * len(counts)),
        row_height=30,
        column_config={
            "Rows": st.column_config.NumberColumn(format="localized", width=60),
            "Share": st.column_config.ProgressColumn(
                format="%.1f%%", max_value=100, color="primary"
            ),
        },
    )
    for note in reading_notes(data):
        show_text(note, "info")


def show_columns(desk: Desk) -> None:
    data, choices = desk.data, desk.choices
    context = [column.name for column in data.columns if column.role == "context"]

    def with_context(wanted: list[str]) -> Choices:
        ignore = [name for name in wanted if name not in context]
        return with_roles(choices, ignore, [name for name in context if name not in wanted])

    st.subheader(f"Columns: {len(data.feature_names)} features", anchor=False)
    st.multiselect(
        "Context: shown and exported, but never evidence",
        [column.name for column in data.columns if column.role != "label"],
        context,
        placeholder="None",
        select_all=False,
        wrap=False,
        **_setting(desk, "context", with_context),
    )
    in_order = sorted(data.columns, key=lambda c: (c.role != "label", c.role != "context"))
    st.dataframe(
        [{"Column": c.name, "Role": c.role, "Why": c.reason} for c in in_order],
        height=TABLE_HEIGHT,
        row_height=30,
        column_config={"Role": st.column_config.TextColumn(width=70)},
    )


def choose_holdout(desk: Desk) -> None:
    data, choices = desk.data, desk.choices
    st.multiselect(
        "Test split to hold out",
        list(dict.fromkeys([*choices.holdout, *holdout_offers(data)])),
        choices.holdout,
        placeholder="None. Pick a file, or type COLUMN=VALUE",
        accept_new_options=True,
        select_all=False,
        help="Held-out rows are scored, but never learned from or changed in bulk.",
        **_setting(desk, "holdout", lambda parts: replace(choices, holdout=tuple(parts))),
    )


def choose_benign(desk: Desk) -> None:
    names, benign = desk.data.labels.names, desk.data.benign
    st.selectbox(
        "Benign class",
        names,
        None if benign is None else names.index(benign),
        help="For injecting noise and grouping labels. No method is told.",
        **_setting(desk, "benign", lambda name: replace(desk.choices, benign=name)),
    )
