"""Which column is the source, the duration and so on, with the means to correct it."""

from dataclasses import replace

import pandas as pd
import streamlit as st
from msgspec import UNSET

from ncrt_core.known_columns import KNOWN
from ncrt_core.schema.flow_fields import UNITS
from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.overview import fields_summary
from ncrt_core.session.session import Session
from pages.common.tables import show_table
from pages.views.data.settings import setting, store

WIDTH = 215


def show_fields(session: Session) -> None:
    data, pairs = session.data, session.data.fields.reverses
    st.subheader("Flow fields", anchor=False)
    st.caption(f"{fields_summary(data)} “Out” is from the host that opened the flow.")
    found = [meaning for meaning in KNOWN.fields if data.fields.get(meaning)]
    missing = [meaning for meaning in KNOWN.fields if meaning not in found]
    _show_grid(session, found, with_unit="duration" in found)
    # Drawn only when open, since each box lists every column.
    title = f"Fields that have no column ({len(missing)})"
    if missing and (fold := st.expander(title, key="missing fields", on_change="rerun")).open:
        with fold:
            _show_grid(session, missing)
    title = f"Columns that are each other's reverse ({len(pairs)})"
    if pairs and (fold := st.expander(title, key="reverses", on_change="rerun")).open:
        with fold:
            show_table(pd.DataFrame(pairs, columns=["Out", "Back"]))
    if session.options.fields:
        st.button("Use the suggested fields", on_click=store, args=(session, _suggested))


def _suggested(options: TableOptions) -> TableOptions:
    return replace(options, fields=UNSET)


def _show_grid(session: Session, meanings: list[str], *, with_unit: bool = False) -> None:
    with st.container(horizontal=True):
        for meaning in meanings:
            _choose_column(session, meaning)
            if with_unit and meaning == "duration":
                _choose_unit(session)


def _choose_column(session: Session, meaning: str) -> None:
    data, now = session.data, session.data.fields.get(meaning)
    names = [name for name in data.table.frame if name not in (data.label, data.table.file_column)]

    def change(options: TableOptions, name: str | None) -> TableOptions:
        return options.updated(fields={meaning: name})

    key = setting(session, f"field {meaning}", now, change)
    # With no index the box can be cleared, so its value is given through the state.
    st.session_state.setdefault(key["key"], now)
    st.selectbox(KNOWN.fields[meaning].title, names, None, placeholder="None", width=WIDTH, **key)


def _choose_unit(session: Session) -> None:
    fields = session.data.fields

    def change(options: TableOptions, unit: str) -> TableOptions:
        return options.updated(fields={"duration": f"{fields.get('duration')}:{unit}"})

    st.selectbox(
        "Duration's unit",
        UNITS,
        list(UNITS).index(fields.duration_unit or "s"),
        format_func=UNITS.__getitem__,
        width=WIDTH,
        **setting(session, "unit", fields.duration_unit, change),
    )
