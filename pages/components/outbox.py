"""Decisions that the browser keeps until the server confirms them (assets/outbox.js)."""

from typing import Any

import streamlit as st

from ncrt_core.errors import EXPECTED_ERRORS, explain
from ncrt_core.session.operations import Receipt, apply_operations
from pages.common.tab import analyst, workspace
from pages.common.text import flash
from pages.components.mounting import mount


def receipt() -> Receipt:
    """For the last batch that this tab sent."""
    return st.session_state.get("receipt", Receipt([], {}))


def _receive(batch: list[dict[str, Any]]) -> None:
    try:
        st.session_state["receipt"] = apply_operations(workspace(), analyst(), batch)
    except EXPECTED_ERRORS as error:
        flash(f"{explain(error)} This browser keeps your decisions, and will try again.", "error")
        return
    for reason in receipt().refused.values():
        flash(f"A decision was not recorded. {reason}", "error")


def mount_outbox(name: str | None) -> None:
    mount("outbox", {"workspace": name, "receipt": receipt()}, batch=_receive)
