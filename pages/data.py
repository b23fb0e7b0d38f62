"""Choose a table, check how it is read, and scan it."""

import streamlit as st

from ncrt_core.errors import InputError
from ncrt_core.methods.catalogue import METHODS
from ncrt_core.pipeline.noise import NOISE_KINDS, Noise
from ncrt_core.pipeline.scanning import MAX_SEED, Recipe
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.opening import open_dataset
from pages.widgets.picker import demo_button, show_picker
from pages.widgets.reading import choose_benign, choose_holdout, show_classes, show_columns
from pages.widgets.scanning import show_scan_progress, start_scan
from pages.widgets.session import current_dataset, open_current_desk, show_heading, switch_to
from pages.widgets.text import show_text

AS_THEY_ARE = "My labels as they are"


def welcome() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=760):
        st.space("medium")
        st.title("Which of your traffic labels are wrong?", anchor=False)
        st.write(
            "Open a table of network flows. ncrt finds the suspect labels, you decide which to "
            "correct, and you get the same file back with nothing else changed."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            demo_button("Try the demo", primary=True)
            st.caption(
                "A synthetic day of office traffic. Your own files never leave this machine."
            )
        st.space("small")
        with st.container(border=True):
            show_picker(None)


def choose_noise(desk: Desk) -> tuple[str | None, float]:
    now, key = desk.dataset.noise, desk.dataset.id
    kinds = [AS_THEY_ARE, *NOISE_KINDS]
    kind = st.selectbox(
        "Noise",
        kinds,
        kinds.index(now.kind) if now else 0,
        format_func=lambda kind: kind if kind == AS_THEY_ARE else f"Inject {kind} noise",
        help="Spoil a copy of the labels on purpose, to measure a method against known errors.",
        key=f"noise {key}",
    )
    if kind == AS_THEY_ARE:
        if desk.choices.grouping == "binary" or desk.data.benign is None:
            choose_benign(desk)
        return None, 0
    st.caption(NOISE_KINDS[kind])
    rate, benign = st.columns(2)
    percent = rate.number_input(
        "Rate (%)", 0.0, 100.0, now.percent if now else 20.0, 5.0, "%g", key=f"rate {key}"
    )
    with benign:
        choose_benign(desk)
    return kind, percent


def scan_settings(desk: Desk) -> None:
    last = desk.latest_scan.settings.recipe if desk.latest_scan else Recipe()
    key, names = desk.dataset.id, list(METHODS)
    st.subheader("Scan", anchor=False)
    left, right = st.columns([3, 2])
    method = left.selectbox(
        "Method",
        names,
        names.index(last.method),
        format_func=lambda name: METHODS[name].title,
        key=f"method {key}",
    )
    first_seed = desk.dataset.noise.seed if desk.dataset.noise else last.seed
    seed = right.number_input("Seed", 0, MAX_SEED, first_seed, key=f"seed {key}")
    st.caption(METHODS[method].summary)
    kind, percent = choose_noise(desk)
    choose_holdout(desk)
    if show_scan_progress(desk.dataset, then="pages/explore.py"):
        return
    if st.button("Run", type="primary", width="stretch"):
        noise = Noise(kind, percent, seed) if kind else None
        sources = desk.dataset.sources(desk.workspace)
        try:
            dataset = switch_to(open_dataset(desk.workspace, sources, desk.choices, noise))
        except InputError as error:
            show_text(str(error), "error")
            return
        start_scan(dataset, Recipe(method, seed))
        st.rerun()
    if desk.latest_scan:
        st.page_link("pages/explore.py", label="See the last scan", icon=":material/arrow_forward:")


def prepare(dataset: Dataset) -> None:
    heading = st.container()
    # First, so that another table can be opened even if this one cannot be read.
    with st.expander("Open another table", key=f"picker{st.session_state.get('openings', 0)}"):
        show_picker(dataset)
    desk = open_current_desk()
    with heading:
        show_heading(desk)
    labels, columns, scan = st.columns([8, 10, 7], border=True)
    with labels:
        show_classes(desk)
    with columns:
        show_columns(desk)
    with scan:
        scan_settings(desk)
    st.subheader("First rows", anchor=False)
    st.dataframe(desk.data.table.frame.head(50), height=250, row_height=30)


if dataset := current_dataset():
    prepare(dataset)
else:
    welcome()
