"""Download buttons. Streamlit's own holds the file in memory, and loses it when any tab runs."""

from typing import Any

import streamlit as st

from ncrt_core.identifiers import new_id
from pages.components.mounting import mount
from pages.server.downloads import Write, start_download
from pages.server.sign_in import permit


def _clicked() -> dict[str, str]:
    """Kept until it is served, since a later run can cut short the one that a click began."""
    return st.session_state.setdefault("downloads clicked", {})


def _started() -> dict[str, dict[str, str]]:
    return st.session_state.setdefault("downloads started", {})


def download_button(label: str, name: str, write: Write, *, key: str = "", **button: Any) -> None:
    """After a click, `write(path)` makes the file in another thread, so it must not use `st`.

    It is the `write` of the run that follows the click, which has seen every earlier choice.
    """
    key = f"download-{key or name}"
    if st.button(label, key=key, on_click=_clicked().update, args=({key: name},), **button):
        _clicked()[key] = name  # a server that was restarted has no callback to call
    if key in _clicked() and not button.get("disabled"):
        _started()[new_id()] = {"name": name, "address": start_download(name, write, permit())}
        del _clicked()[key]


def deliver_downloads() -> None:
    """On every page, so that a file arrives wherever its tab has gone (assets/deliveries.js)."""
    for name in _clicked().values():
        _started()[new_id()] = {"name": name, "failure": "The page had changed. Ask for it again."}
    _clicked().clear()
    mount("deliveries", _started())
