"""Values that are typed or pasted, and taken exactly so.

Streamlit's select boxes will not do: on Enter they take the nearest option, of pasted text they
keep only what differs from their value, and they forget text that was not confirmed.
"""

import csv
from collections.abc import Callable, Sequence

import streamlit as st

PICKER_WIDTH = 110


def ask_text(label: str, offers: Sequence[str], *, key: str) -> str:
    return _ask(label, offers, key, "Type, or pick", lambda typed, picked: picked).strip()


def ask_texts(label: str, offers: Sequence[str], *, key: str, hint: str) -> tuple[str, ...]:
    """Separated by commas, with double quotes around a value that holds one."""
    typed = _ask(label, offers, key, f"{hint}, with commas between", _append)
    values = next(csv.reader([typed], skipinitialspace=True))
    return tuple(dict.fromkeys(filter(None, map(str.strip, values))))


def _append(typed: str, picked: str) -> str:
    if "," in picked or '"' in picked:
        picked = '"{}"'.format(picked.replace('"', '""'))
    return ", ".join(filter(None, [typed.strip(", "), picked]))


def _ask(
    label: str, offers: Sequence[str], key: str, hint: str, merge: Callable[[str, str], str]
) -> str:
    state, picker = st.session_state, f"{key} picker"

    def take() -> None:
        if state[picker] is not None:
            state[key], state[picker] = merge(state[key], state[picker]), None

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        typed = st.text_input(label, key=key, placeholder=hint, autocomplete="off", live=True)
        st.selectbox(
            f"Pick: {label}",
            offers,
            index=None,
            placeholder="Pick…",
            filter_mode=None,
            label_visibility="collapsed",
            key=picker,
            on_change=take,
            width=PICKER_WIDTH,
        )
    return typed
