"""What surrounds every page: the door, its messages and errors, and the outbox of decisions."""

from typing import Any

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from ncrt_core.errors import EXPECTED_ERRORS, explain
from ncrt_core.workspace.operations import Receipt, apply_operations
from pages.widgets.access import is_admitted, show_door
from pages.widgets.component import mount
from pages.widgets.downloads import deliver_downloads
from pages.widgets.session import NothingToShow, analyst, outbox_name, workspace
from pages.widgets.text import flash, show_flashes, show_text
from pages.widgets.watching import forget_watches, watch_for_changes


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


def explain_error(error: Exception) -> bool:
    """For what happens outside `run_page`: in a dialog, a fragment or a widget's callback."""
    if isinstance(error, EXPECTED_ERRORS):
        show_text(explain(error), "error")
    return isinstance(error, EXPECTED_ERRORS)


def run_page(page: StreamlitPage) -> None:
    outbox = st.container(key="outbox_slot")
    changes = st.container(key="changes_slot")
    deliveries = st.container(key="deliveries_slot")
    if not is_admitted():
        show_door()
        return
    forget_watches()
    with st.container(key="flashes_slot"):
        show_flashes()
    identity = None
    try:
        identity = outbox_name()
        page.run()
    except NothingToShow:
        pass
    except EXPECTED_ERRORS as error:
        show_text(explain(error), "error")
    with changes:
        watch_for_changes()
    with deliveries:
        deliver_downloads()
    # Last, because a receipt sets off the next batch, which would cut this run short.
    with outbox:
        mount("outbox", {"workspace": identity, "receipt": receipt()}, batch=_receive)
