"""Choose a table, check how it is read, and scan it."""

import streamlit as st

from ncrt_core.samples.catalogue import public_samples
from ncrt_core.workspace.datasets import Dataset
from pages.common.tab import current_dataset, current_session, say_if_deleted, show_heading
from pages.views.data.fields import show_fields
from pages.views.data.picker import demo_button, sample_button, show_picker
from pages.views.data.reading import choose_opinion, show_classes, show_columns
from pages.views.data.scan_form import choose_scan, offer_scan, preview_noise
from pages.views.data.storage import show_storage


def welcome() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=760):
        st.space("medium")
        say_if_deleted()
        st.title("Which of your traffic labels are wrong?", anchor=False)
        st.write(
            "Open a table of network flows. ncrt finds the suspect labels, you decide which to "
            "correct, and you get the same file back with nothing else changed."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            demo_button("Try the demo", primary=True)
            st.caption(
                "A synthetic day of office traffic. Your own files go to no outside service."
            )
        with st.container(horizontal=True):
            for sample in public_samples().values():
                if sample.in_papers:
                    sample_button(sample, key="papers")
        st.space("small")
        with st.container(border=True):
            show_picker(None)


def prepare(dataset: Dataset) -> None:
    heading = st.container()
    # First, so that another table can be opened even if this one cannot be read.
    with st.expander(
        "Open another table, or add files to this one",
        key=f"picker{st.session_state.get('openings', 0)}",
    ):
        show_picker(dataset)
    session = current_session()
    with heading:
        show_heading(session)
    labels, columns, scan = st.columns([10, 10, 7], border=True)
    with labels:
        show_classes(session)
    with columns:
        show_columns(session)
        choose_opinion(session)
    with scan:
        config, noise = choose_scan(session)
        offer_scan(session, config, noise)
    with st.container(border=True):
        show_fields(session)
    rows, *beside = st.columns([1, 1] if noise else 1, gap="medium")
    rows.subheader("First rows", anchor=False)
    rows.dataframe(session.data.table.frame.head(50), height=250, row_height=30)
    if noise:
        with beside[0]:
            preview_noise(session, noise)


if dataset := current_dataset():
    body = st.container()
    show_storage(dataset)  # before the rest, so that an unreadable dataset can be deleted too
    with body:
        prepare(dataset)
else:
    welcome()
