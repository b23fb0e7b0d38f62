"""Widgets that change how the open table is read, and store the change at once."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ncrt_core.schema.options import TableOptions
from ncrt_core.session.opening import current_options
from ncrt_core.session.session import Session
from ncrt_core.workspace.datasets import find_dataset
from pages.common.tab import switch_to
from pages.common.text import errors_shown, flash


@errors_shown(flash)
def store(session: Session, change: Callable[[TableOptions], TableOptions]) -> None:
    """Changes what is stored now, which another tab may have changed, if it can then be read."""
    st.session_state["settings tried"] = st.session_state.get("settings tried", 0) + 1
    workspace, old = session.workspace, session.dataset
    if find_dataset(workspace, old.id) is None:
        return
    options = change(current_options(workspace, old))
    noise = old.noise if options.label == old.label else None
    new = switch_to(session.reopened(options, noise).dataset)
    if new.label != old.label:
        flash(
            f'With the label column "{new.label}", this is a dataset of its own. The scans and '
            f'decisions for "{old.label}" are kept: choose that column to return to them.',
            "info",
        )


def setting(
    session: Session, name: str, shown: object, change: Callable[[TableOptions, Any], TableOptions]
) -> dict[str, Any]:
    """A widget's key and callback. The key changes so that it always shows what is stored."""
    tries = st.session_state.get("settings tried")
    key = f"{name} {session.dataset.id} {hash(session.options)} {tries}"

    def on_change() -> None:
        # A browser may send again what it was shown, which must not turn a guess into a choice.
        if (value := st.session_state[key]) != shown:
            store(session, lambda options: change(options, value))

    return {"key": key, "on_change": on_change}
