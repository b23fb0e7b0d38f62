"""The disk that a dataset takes, and deleting it."""

import streamlit as st
from humanize import naturalsize

from ncrt_core.os_names import readable
from ncrt_core.wording import counted
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.disk import delete_dataset, footprint
from pages.common.tab import workspace
from pages.common.text import errors_shown, flash, show_text


def show_storage(dataset: Dataset) -> None:
    taken = footprint(workspace(), dataset)
    words = f"This dataset takes {naturalsize(taken.bytes + taken.shared_bytes)} of disk"
    if taken.shared_bytes:
        words += f", {naturalsize(taken.shared_bytes)} of it shared with other datasets"
    with st.container(horizontal=True, vertical_alignment="center"):
        show_text(readable(f"{words}, in {workspace().folder}."), "quiet")
        # By its key, a click that was meant for one dataset cannot reach the next.
        if st.button("Delete this dataset…", icon=":material/delete:", key=f"delete {dataset.id}"):
            _confirm(dataset)


@st.dialog("Delete this dataset?")
def _confirm(dataset: Dataset) -> None:
    going = footprint(workspace(), dataset)
    show_text(
        f"This removes {dataset.full_title} from the workspace, with its scans, rules and "
        f"experiments, and frees {naturalsize(going.bytes)}. Your own files are not touched."
    )
    if going.actions:
        show_text(
            f"The decisions of {counted(going.actions, 'action')} go too, everyone's, and cannot "
            "be brought back. To keep them, download the change log from the Export page first.",
            "warning",
        )
    with st.container(horizontal=True):
        if st.button("Keep it", type="primary"):
            st.rerun()
        if st.button("Delete for good"):
            with errors_shown(flash):
                delete_dataset(workspace(), dataset)
                flash(f"Deleted {dataset.full_title}.")
            st.rerun()
