"""Following background work and colleagues, with no script run on a timer (assets/watch.js).

What is passed here is called in another thread until the page next runs, so it must not use `st`.
"""

from collections.abc import Callable

import streamlit as st

from pages.components.mounting import mount
from pages.server.sign_in import needs_sign_in, permit
from pages.server.watching import WATCH_URL, Line, Watcher, new_watcher

ASK_SECONDS = 0.5


def _watcher() -> Watcher:
    if "watcher" not in st.session_state:
        st.session_state["watcher"] = new_watcher(permit())
    return st.session_state["watcher"]


def show_live(key: str, look: Callable[[], Line], seconds: float = ASK_SECONDS) -> None:
    """A line of text, or a progress bar, that stays up to date."""
    watcher = _watcher()
    watcher.lines[key] = look
    address = f"{WATCH_URL}/{watcher.ticket}/{key}"
    mount(
        "watch", {"address": address, "seconds": seconds, "line": look()}, f"live_{key}", run=None
    )


def rerun_when(changed: Callable[[], bool]) -> None:
    """Run this page again once it is true, as soon as that would disturb nothing."""
    _watcher().changes.append(changed)


def forget_watches() -> None:
    _watcher().lines.clear()
    _watcher().changes.clear()


def watch_for_changes() -> None:
    """A signed-in tab always asks, which is how it learns that its sign-in has ended."""
    changes = tuple(_watcher().changes)
    if changes or needs_sign_in():
        show_live("changes", lambda: Line(outdated=any(changed() for changed in changes)))
