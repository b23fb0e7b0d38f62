"""What this tab has open: its workspace, dataset and selection."""

from functools import cache

import streamlit as st

from ncrt_core.os_names import path_from_text
from ncrt_core.review.history import Analyst
from ncrt_core.schema.overview import size_words
from ncrt_core.session.launch import read_launch
from ncrt_core.session.selection import Step, narrowed
from ncrt_core.session.session import Session, open_session
from ncrt_core.workspace.analysts import at_browser
from ncrt_core.workspace.datasets import Dataset, find_dataset, has_other_label, list_datasets
from ncrt_core.workspace.store import Workspace, open_workspace
from pages.common.text import show_text, show_title
from pages.server.middleware import BROWSER_COOKIE
from pages.server.sign_in import needs_sign_in, signed_in_as


class NothingToShow(Exception):
    """The page has said how to fill it. Unlike `st.stop`, this lets the shell finish."""


def workspace() -> Workspace:
    return _workspace(read_launch().workspace)


@cache
def _workspace(folder: str | None) -> Workspace:
    return open_workspace(path_from_text(folder) if folder else None)


def analyst() -> Analyst:
    if needs_sign_in():
        return Analyst(signed_in_as(), signed_in_as())
    return at_browser(workspace(), st.context.cookies.get(BROWSER_COOKIE, "a browser"))


def outbox_name() -> str:
    """Unsent decisions wait in the browser under it, so the next user there does not send them."""
    return f"{workspace().identity} {signed_in_as() if needs_sign_in() else ''}".strip()


def _wanted_id() -> str | None:
    """This tab's; after a reload its address's; in a new tab the command line's or the latest."""
    launch = read_launch()
    if (
        wanted := st.session_state.get("dataset")
        or st.query_params.get("dataset")
        or launch.dataset
    ):
        return wanted
    latest = [] if launch.named else list_datasets(workspace())
    return latest[0].id if latest else None


def current_dataset() -> Dataset | None:
    """A tab holds on to a deleted dataset's id, so that no other slips into its place."""
    wanted = _wanted_id()
    if wanted is None:
        return None
    _hold(wanted)
    return find_dataset(workspace(), wanted)


def switch_to(dataset: Dataset) -> Dataset:
    _hold(dataset.id)
    return dataset


def _hold(dataset_id: str) -> None:
    st.session_state["dataset"] = dataset_id
    if st.query_params.get("dataset") != dataset_id:
        st.query_params["dataset"] = dataset_id


def say_if_deleted() -> None:
    """For a tab with no dataset."""
    if "dataset" in st.session_state:
        show_text("The dataset that was open in this tab is no longer in the workspace.", "info")


def current_session() -> Session:
    dataset = current_dataset()
    if dataset is None:
        say_if_deleted()
        st.subheader("No table is open", anchor=False)
        st.write("Open a table of flows, or the demo, and it will appear here.")
        if st.button("Choose a table", type="primary"):
            st.switch_page("pages/data.py")
        raise NothingToShow
    with st.spinner("Reading the table…"):
        return open_session(workspace(), dataset, analyst())


def show_heading(session: Session) -> None:
    dataset, scan = session.dataset, session.latest_scan
    facts = [size_words(session.data.held_out)]
    facts += [f"label column {dataset.label}"] * has_other_label(session.workspace, dataset)
    facts += [f"scanned with {scan.settings.config.method}"] if scan else []
    badges = ["Synthetic data"] * dataset.synthetic
    badges += [f"Injected noise: {dataset.noise}"] * bool(dataset.noise)
    show_title(dataset.title, facts, badges)


def selection(session: Session) -> tuple[Step, ...]:
    """A new scan starts with nothing selected, since most steps speak of one scan."""
    scan, steps = st.session_state.get("selection", (None, ()))
    return steps if scan == session.scan.id else ()


def select_only(session: Session, *steps: Step) -> None:
    st.session_state["selection"] = session.scan.id, tuple(dict.fromkeys(steps))


def narrow(session: Session, step: Step) -> None:
    select_only(session, *narrowed(selection(session), step))
