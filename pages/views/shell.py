"""What surrounds every page: sign-in, its messages and errors, and the outbox of decisions."""

import time
from contextlib import suppress

import streamlit as st

from ncrt_core.errors import EXPECTED_ERRORS, explain
from pages.common.tab import NothingToShow, outbox_name
from pages.common.text import errors_shown, show_flashes, show_text
from pages.components.downloads import deliver_downloads
from pages.components.outbox import mount_outbox
from pages.components.watching import forget_watches, watch_for_changes
from pages.server import sign_in


def explain_error(error: Exception) -> bool:
    """For what happens outside `run_page`: in a dialog, a fragment or a widget's callback."""
    if isinstance(error, EXPECTED_ERRORS):
        show_text(explain(error), "error")
    return isinstance(error, EXPECTED_ERRORS)


def run_page(page: st.Page) -> None:
    outbox = st.container(key="outbox_slot")
    changes = st.container(key="changes_slot")
    deliveries = st.container(key="deliveries_slot")
    if not sign_in.is_admitted():
        show_sign_in()
        return
    forget_watches()
    with st.container(key="flashes_slot"):
        show_flashes()
    identity = None
    with errors_shown(), suppress(NothingToShow):
        identity = outbox_name()
        page.run()
    with changes:
        watch_for_changes()
    with deliveries:
        deliver_downloads()
    # Last, because a receipt sets off the next batch, which would cut this run short.
    with outbox:
        mount_outbox(identity)


def show_sign_in() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=560):
        st.space("large")
        if sign_in.sign_in_settings() is None:
            st.subheader("Sign-in is not set up", anchor=False)
            show_text(sign_in.NOT_SET_UP, "error")
        elif not st.user.get("is_logged_in") or time.time() >= sign_in.sign_in_ends():
            st.subheader("Sign in to ncrt", anchor=False)
            st.write(
                "These tables are open only to the people on this server's list. A sign-in lasts "
                f"{sign_in.SIGN_IN_HOURS} hours. Decisions that are not saved yet wait in this "
                "browser."
            )
            st.button("Sign in", type="primary", on_click=st.login)
        else:
            st.subheader("You are not on the list", anchor=False)
            who = sign_in.signed_in_as() or "An account with no verified email address"
            show_text(f"{who} may not use this server. Ask whoever runs it.", "error")
            st.button("Sign out", on_click=st.logout)
