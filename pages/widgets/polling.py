"""Watching background work. A page asks for it, and the shell does it at the top of the page.

A timed fragment can fire once more after its page has changed, and Streamlit's front end fails
if its place in the layout is gone. So there is one fragment, in a place that every page has.
"""

from collections.abc import Callable

import streamlit as st

POLL_SECONDS = 0.5


def keep_checking(check: Callable[[], None]) -> None:
    """Call `check` twice a second until the page next runs. It may draw, or rerun the page."""
    st.session_state["checks"].append(check)


def forget_checks() -> None:
    st.session_state["checks"] = []


def start_checks() -> None:
    if st.session_state["checks"]:
        _run_checks()


@st.fragment(run_every=POLL_SECONDS)
def _run_checks() -> None:
    for check in st.session_state["checks"]:
        check()
