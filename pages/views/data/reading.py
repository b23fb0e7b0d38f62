"""How the open table is read, with the means to change it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from ncrt_core.errors import EXPECTED_ERRORS, explain
from ncrt_core.schema.options import Choices
from ncrt_core.schema.overview import class_counts, holdout_offers, reading_notes
from ncrt_core.session.export.provenance import spared_note
from ncrt_core.session.opening import current_choices, open_dataset
from ncrt_core.session.session import Desk
from ncrt_core.session.unapplied import stranded_notes
from ncrt_core.workspace.datasets import find_dataset
from ncrt_core.workspace.options import recall_choices, with_roles
from pages.common.tab import switch_to
from pages.common.text import flash, show_text

GROUPINGS = {
    "detailed": "Each label",
    "family": "Attack families",
    "binary": "Attack against benign",
}
TABLE_HEIGHT = 277


def _store(desk: Desk, change: Callable[[Choices], Choices]) -> None:
    """Changes what is stored now, which another tab may have changed, if it can then be read."""
    st.session_state["settings tried"] = st.session_state.get("settings tried", 0) + 1
    workspace, old = desk.workspace, desk.dataset
    if find_dataset(workspace, old.id) is None:
        return
    choices = change(current_choices(workspace, old))
    noise = old.noise if choices.label == old.label else None
    try:
        new = switch_to(open_dataset(workspace, old.sources(workspace), choices, noise))
    except EXPECTED_ERRORS as error:
        flash(explain(error), "error")
        return
    if new.label != old.label:
        flash(
            f'With the label column "{new.label}", this is a dataset of its own. The scans and '
            f'decisions for "{old.label}" are kept: choose that column to return to them.',
            "info",
        )


def _setting(
    desk: Desk, name: str, shown: object, change: Callable[[Choices, Any], Choices]
) -> dict[str, Any]:
    """A widget's key and callback. The key changes so that it always shows what is stored."""
    key = f"{name} {desk.dataset.id} {hash(desk.choices)} {st.session_state.get('settings tried')}"

    def store() -> None:
        # A browser may send again what it was shown, which must not turn a guess into a choice.
        if (value := st.session_state[key]) != shown:
            _store(desk, lambda choices: change(choices, value))

    return {"key": key, "on_change": store}


def show_classes(desk: Desk) -> None:
    data, choices = desk.data, desk.choices
    names = [name for name in data.table.frame if name != data.table.file_column]

    def for_label(_: Choices, label: str) -> Choices:
        return recall_choices(desk.workspace, desk.dataset.files, label)

    st.subheader("Labels", anchor=False)
    with st.container(horizontal=True):
        st.selectbox(
            "Label column",
            names,
            names.index(data.label),
            **_setting(desk, "label", data.label, for_label),
        )
        st.selectbox(
            "Benign class",
            data.labels.names,
            None if data.benign is None else data.labels.names.index(data.benign),
            placeholder="None",
            help="The class of harmless traffic. Scans, grouping and injected noise use it.",
            **_setting(desk, "benign", data.benign, lambda now, name: replace(now, benign=name)),
        )
    st.selectbox(
        "Tell apart",
        GROUPINGS,
        list(GROUPINGS).index(choices.grouping),
        format_func=GROUPINGS.__getitem__,
        help="Rows that nobody changes keep their detailed label either way.",
        **_setting(desk, "grouping", choices.grouping, lambda now, by: replace(now, grouping=by)),
    )
    _show_counts(desk)
    for note in stranded_notes(desk.workspace, desk.dataset):
        show_text(note, "warning")
    for note in reading_notes(data):
        show_text(note, "info")


def _show_counts(desk: Desk) -> None:
    data, count = desk.data, st.column_config.NumberColumn(format="localized", width=65)
    rows = pd.Series(class_counts(data, ~data.held_out))
    table = pd.DataFrame({"Class": rows.index, "Rows": rows})
    if data.held_out.any():
        table["Held out"] = pd.Series(class_counts(data, data.held_out))
    else:  # there is room for one of the two
        table["Share"] = 100 * rows / len(data.held_out)
    st.dataframe(
        table,
        hide_index=True,
        height=min(TABLE_HEIGHT, 37 + 30 * len(rows)),
        row_height=30,
        column_config={
            "Rows": count,
            "Held out": count,
            "Share": st.column_config.ProgressColumn(
                format="%.1f%%", max_value=100, color="primary"
            ),
        },
    )


def _suggested_roles(choices: Choices) -> Choices:
    return replace(choices, ignore=(), use=())


def show_columns(desk: Desk) -> None:
    data, choices = desk.data, desk.choices
    context = [column.name for column in data.columns if column.role == "context"]

    def with_context(now: Choices, wanted: list[str]) -> Choices:
        if not wanted and len(context) > 1:  # the box's ×
            flash("The suggested roles are in use. Remove columns from Context one by one.", "info")
            return _suggested_roles(now)
        ignore = [name for name in wanted if name not in context]
        return with_roles(now, ignore, [name for name in context if name not in wanted])

    st.subheader(f"Columns: {len(data.feature_names)} features", anchor=False)
    st.multiselect(
        "Context: shown and exported, but never evidence",
        [column.name for column in data.columns if column.role != "label"],
        context,
        placeholder="None",
        select_all=False,
        wrap=True,
        **_setting(desk, "context", context, with_context),
    )
    in_order = sorted(data.columns, key=lambda c: (c.role != "label", c.role != "context"))
    st.dataframe(
        [{"Column": c.name, "Role": c.role, "Why": c.reason} for c in in_order],
        height=TABLE_HEIGHT,
        row_height=30,
        column_config={"Role": st.column_config.TextColumn(width=70)},
    )
    if choices != _suggested_roles(choices):
        st.button("Use the suggested roles", on_click=_store, args=(desk, _suggested_roles))


def choose_holdout(desk: Desk) -> None:
    held = list(desk.choices.holdout)

    def adding(now: Choices, text: str) -> Choices:
        return replace(now, holdout=tuple(dict.fromkeys([*now.holdout, text.strip()])))

    st.multiselect(
        "Test split to hold out",
        list(dict.fromkeys([*held, *holdout_offers(desk.data)])),
        held,
        placeholder="None",
        select_all=False,
        help="Held-out rows are scored, but never learned from or changed in bulk.",
        **_setting(desk, "holdout", held, lambda now, parts: replace(now, holdout=tuple(parts))),
    )
    # A box of its own, since in a list Enter takes the nearest offer and not what was typed.
    st.text_input(
        "Rows to hold out",
        placeholder="Or type COLUMN=VALUE",
        label_visibility="collapsed",
        **_setting(desk, "holdout rows", "", adding),
    )
    if note := spared_note(desk):
        show_text(note, "warning")
