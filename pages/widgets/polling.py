"""Watching background work. A page asks for it, and the shell does it at the top of the page.

A timed fragment can fire once more after its page has changed, and Streamlit's front end fails
if its place in the layout is gone. So there is one fragment, in a place that every page has.
"""

from collections.abc import Callable

import streamlit as st

POLL_SECONDS = 0.5


def keep_checking(check: Callable[[], None], seconds: float = POLL_SECONDS) -> None:
    """Call `check` at least that often until the page next runs. It may draw, or rerun the page."""
    st.session_state["checks"].append((check, seconds))


def forget_checks() -> None:
    st.session_state["checks"] = []


def start_checks() -> None:
    if checks := st.session_state["checks"]:
        st.fragment(_run_checks, run_every=min(seconds for _, seconds in checks))()


def _run_checks() -> None:
    for check, _ in st.session_state["checks"]:
        check()
