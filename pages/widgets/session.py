"""Which workspace and dataset this tab has open."""

from functools import cache
from pathlib import Path

import streamlit as st

from ncrt_core.review.cells import counted
from ncrt_core.workspace.analysts import Analyst, at_browser
from ncrt_core.workspace.datasets import Dataset, find_dataset, list_datasets
from ncrt_core.workspace.desk import Desk, open_desk
from ncrt_core.workspace.launch import read_launch
from ncrt_core.workspace.store import Workspace, open_workspace
from pages.widgets.access import needs_sign_in, signed_in_as
from pages.widgets.server import BROWSER_COOKIE
from pages.widgets.text import show_title

CLOSED = "closed"


class NothingToShow(Exception):
    """The page has said how to fill it. Unlike `st.stop`, this lets the shell finish."""


@cache
def workspace() -> Workspace:
    folder = read_launch().workspace
    return open_workspace(Path(folder) if folder else None)


def analyst() -> Analyst:
    if needs_sign_in():
        return Analyst(signed_in_as(), signed_in_as())
    return at_browser(workspace(), st.context.cookies.get(BROWSER_COOKIE, "a browser"))


def outbox_name() -> str:
    """Unsent decisions wait in the browser under it, so the next user there does not send them."""
    return f"{workspace().identity} {signed_in_as() if needs_sign_in() else ''}".strip()


def current_dataset() -> Dataset | None:
    """This tab's; after a reload its address's; in a new tab the command line's or the latest."""
    launch = read_launch()
    if st.session_state.get("dataset") == CLOSED:
        return None
    for wanted in (st.session_state.get("dataset"), st.query_params.get("dataset"), launch.dataset):
        if wanted and (dataset := find_dataset(workspace(), wanted)):
            return switch_to(dataset)
    latest = [] if launch.named and not launch.dataset else list_datasets(workspace())
    return switch_to(latest[0]) if latest else None


def switch_to(dataset: Dataset) -> Dataset:
    st.session_state["dataset"] = dataset.id
    if st.query_params.get("dataset") != dataset.id:
        st.query_params["dataset"] = dataset.id
    return dataset


def close_dataset() -> None:
    """So that no other dataset slips into its place unnoticed."""
    st.session_state["dataset"] = CLOSED
    st.query_params.clear()


def open_current_desk() -> Desk:
    dataset = current_dataset()
    if dataset is None:
        st.subheader("No table is open", anchor=False)
        st.write("Open a table of flows, or the demo, and it will appear here.")
        if st.button("Choose a table", type="primary"):
            st.switch_page("pages/data.py")
        raise NothingToShow
    with st.spinner("Reading the table…"):
        return open_desk(workspace(), dataset, analyst())


def show_heading(desk: Desk) -> None:
    dataset, scan = desk.dataset, desk.latest_scan
    facts = [counted(len(desk.decided.label), "row")]
    facts += [f"scanned with {scan.settings.recipe.method}"] if scan else []
    badges = ["Synthetic data"] * dataset.synthetic
    badges += [f"Injected noise: {dataset.noise}"] * bool(dataset.noise)
    show_title(dataset.title, facts, badges)
