"""How the open table is read, with the means to change it."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.overview import class_counts, holdout_offers, reading_notes
from ncrt_core.session.export.provenance import skipped_note
from ncrt_core.session.session import Session
from ncrt_core.session.unapplied import unapplied_notes
from ncrt_core.workspace.options import recall_options
from pages.common.tables import show_table
from pages.common.text import flash, show_text
from pages.views.data.settings import setting, store

GROUPINGS = {
    "detailed": "Each label",
    "family": "Attack families",
    "binary": "Attack against benign",
}
TABLE_HEIGHT = 277


def show_classes(session: Session) -> None:
    data, options = session.data, session.options
    names = [name for name in data.table.frame if name != data.table.file_column]

    def for_label(_: TableOptions, label: str) -> TableOptions:
        return recall_options(session.workspace, session.dataset.files, label)

    st.subheader("Labels", anchor=False)
    with st.container(horizontal=True):
        st.selectbox(
            "Label column",
            names,
            names.index(data.label),
            **setting(session, "label", data.label, for_label),
        )
        st.selectbox(
            "Tell apart",
            GROUPINGS,
            list(GROUPINGS).index(options.grouping),
            format_func=GROUPINGS.__getitem__,
            help="Rows that nobody changes keep their detailed label either way.",
            disabled=not data.has_classes,
            **setting(
                session, "grouping", options.grouping, lambda now, by: now.updated(grouping=by)
            ),
        )
    if data.labels.names:
        _choose_benign(session)
        _show_counts(session)
    for note in unapplied_notes(session.workspace, session.dataset):
        show_text(note, "warning")
    for note in reading_notes(data):
        show_text(note, "info")


def _choose_benign(session: Session) -> None:
    benign = list(session.data.benign_classes)

    def change(options: TableOptions, names: list[str]) -> TableOptions:
        if not names:
            flash(
                "The suggested benign classes are in use. Add one before you remove the last.",
                "info",
            )
        return replace(options, benign=None).updated(benign=names)

    st.multiselect(
        "Benign classes",
        session.data.labels.names,
        benign,
        placeholder="None",
        select_all=False,
        wrap=True,
        help="Harmless traffic. Scans, grouping and injected noise use it.",
        **setting(session, "benign", benign, change),
    )


def _show_counts(session: Session) -> None:
    data, count = session.data, st.column_config.NumberColumn(format="localized", width=65)
    rows = pd.Series(class_counts(data, ~data.held_out))
    table = pd.DataFrame({"Class": rows.index, "Rows": rows})
    if data.held_out.any():
        table["Held out"] = pd.Series(class_counts(data, data.held_out))
    else:  # there is room for one of the two
        table["Share"] = 100 * rows / len(data.held_out)
    share = st.column_config.ProgressColumn(format="%.1f%%", max_value=100, color="primary")
    height = min(TABLE_HEIGHT, 37 + 30 * len(rows))
    show_table(table, {"Rows": count, "Held out": count, "Share": share}, height=height)


def _suggested_roles(options: TableOptions) -> TableOptions:
    return replace(options, ignore=(), use=())


def show_columns(session: Session) -> None:
    data, options = session.data, session.options
    context = [column.name for column in data.columns if column.role == "context"]

    def with_context(now: TableOptions, wanted: list[str]) -> TableOptions:
        if not wanted and len(context) > 1:  # the box's ×
            flash("The suggested roles are in use. Remove columns from Context one by one.", "info")
            return _suggested_roles(now)
        ignore = [name for name in wanted if name not in context]
        return now.updated(ignore=ignore, use=[name for name in context if name not in wanted])

    st.subheader(f"Columns: {len(data.feature_names)} features", anchor=False)
    st.multiselect(
        "Context: shown and exported, but never evidence",
        [column.name for column in data.columns if column.role != "label"],
        context,
        placeholder="None",
        select_all=False,
        wrap=True,
        **setting(session, "context", context, with_context),
    )
    in_order = sorted(data.columns, key=lambda c: (c.role != "label", c.role != "context"))
    st.dataframe(
        [{"Column": c.name, "Role": c.role, "Why": c.reason} for c in in_order],
        height=TABLE_HEIGHT,
        row_height=30,
        column_config={"Role": st.column_config.TextColumn(width=70)},
    )
    if options != _suggested_roles(options):
        st.button("Use the suggested roles", on_click=store, args=(session, _suggested_roles))


def choose_opinion(session: Session) -> None:
    data, chosen = session.data, list(session.data.opinion_columns)
    st.multiselect(
        "Second opinion",
        [name for name in data.table.frame if name not in (data.label, data.table.file_column)],
        chosen,
        placeholder="None",
        select_all=False,
        help="A column of someone else's verdicts or scores, such as a model's or an IDS's. Or "
        "a column of probabilities for each class. It is never a feature.",
        **setting(session, "opinion", chosen, lambda now, names: now.updated(opinion=names)),
    )
    if not chosen and session.latest_scan and session.result.opinion is not None:
        st.caption("Scans use the one given in Python, until `scan(opinion=())` takes it away.")


def choose_holdout(session: Session) -> None:
    held = list(session.options.holdout)

    def adding(now: TableOptions, text: str) -> TableOptions:
        return now.updated(holdout=[*dict.fromkeys([*now.holdout, text.strip()])])

    st.multiselect(
        "Test split to hold out",
        list(dict.fromkeys([*held, *holdout_offers(session.data)])),
        held,
        placeholder="None",
        select_all=False,
        help="Held-out rows are scored, but never learned from or changed in bulk.",
        **setting(session, "holdout", held, lambda now, parts: now.updated(holdout=parts)),
    )
    # A box of its own, since in a list Enter takes the nearest offer and not what was typed.
    st.text_input(
        "Rows to hold out",
        placeholder="Or type COLUMN=VALUE",
        label_visibility="collapsed",
        **setting(session, "holdout rows", "", adding),
    )
    if note := skipped_note(session):
        show_text(note, "warning")
