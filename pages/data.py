"""Choose a table, check how it is read, and scan it."""

from dataclasses import replace

import streamlit as st

from ncrt_core.errors import InputError, explain
from ncrt_core.methods.catalogue import METHODS
from ncrt_core.pipeline.config import MAX_SEED, Recipe
from ncrt_core.pipeline.injection.noise import (
    MAX_RATE,
    NOISE_KINDS,
    Noise,
    mixture,
    transition_matrix,
)
from ncrt_core.session.opening import open_dataset, read_dataset
from ncrt_core.session.scan_fit import why_outdated
from ncrt_core.session.session import Desk
from ncrt_core.workspace.datasets import Dataset, has_other_label, list_datasets
from ncrt_core.workspace.scans import last_settings
from pages.common.tab import (
    current_dataset,
    open_current_desk,
    say_if_deleted,
    show_heading,
    switch_to,
)
from pages.common.text import show_text
from pages.views.data.picker import demo_button, show_picker
from pages.views.data.reading import choose_holdout, show_classes, show_columns
from pages.views.data.storage import show_storage
from pages.views.shared.scanning import show_scan_progress, start_scan
from pages.views.shared.transitions import show_injected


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
        st.space("small")
        with st.container(border=True):
            show_picker(None)


def choose_noise(desk: Desk, seed: int) -> Noise | None:
    now, key = desk.dataset.noise, desk.dataset.id
    kinds = st.multiselect(
        "Noise to inject",
        NOISE_KINDS,
        now.kinds if now else [],
        placeholder="None: my labels as they are",
        help="Spoil a copy of the labels on purpose, to measure a method against known errors. "
        "Several kinds share the rate evenly.",
        select_all=False,
        key=f"noise {key}",
    )
    if not kinds:
        return None
    summary, start = st.empty(), now.percent if now else 20.0
    percent = st.number_input(
        "Rate (%)", 0.0, max(MAX_RATE, start), start, 5.0, "%g", key=f"rate {key}"
    )
    noise = Noise(mixture(kinds), percent, seed)
    summary.caption(noise.summary)
    return noise


def preview_noise(desk: Desk, noise: Noise) -> None:
    st.subheader("What this noise does", anchor=False)
    truth = desk.unspoiled.labels
    try:
        spoiled = read_dataset(desk.workspace, replace(desk.dataset, noise=noise), desk.choices)
    except InputError as error:
        show_text(explain(error), "error")
        return
    show_injected(noise, transition_matrix(truth.codes, spoiled.labels.codes, truth.names))


def choose_scan(desk: Desk) -> tuple[Recipe, Noise | None]:
    settings = last_settings(desk.workspace, desk.dataset)
    last = settings.recipe if settings else Recipe()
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
    noise = choose_noise(desk, seed)
    choose_holdout(desk)
    return Recipe(method, seed, reference_rows=last.reference_rows), noise


def choose_example(desk: Desk) -> str | None:
    """Offered only where there is another dataset to learn from."""
    others = {
        other.id: other.full_title if has_other_label(desk.workspace, other) else other.title
        for other in list_datasets(desk.workspace)
        if not other.noise and other.files_id != desk.dataset.files_id
    }
    if not others:
        return None
    opened_for = st.session_state.get("new traffic", {}).get(desk.dataset.id)
    settings = last_settings(desk.workspace, desk.dataset)
    last = settings.like if settings else opened_for
    return st.selectbox(
        "Learn from",
        others,
        list(others).index(last) if last in others else None,
        format_func=others.__getitem__,
        placeholder="This table's own labels",
        help="For new traffic: judge it by a dataset that you have reviewed, decisions included.",
        key=f"like {desk.dataset.id}",
    )


def offer_scan(desk: Desk, recipe: Recipe, noise: Noise | None) -> None:
    like = None if noise else choose_example(desk)
    if show_scan_progress(desk.dataset, then="pages/explore.py"):
        return
    if st.button("Run", type="primary", width="stretch"):
        sources = desk.dataset.sources(desk.workspace)
        try:
            dataset = switch_to(open_dataset(desk.workspace, sources, desk.choices, noise))
        except InputError as error:
            show_text(explain(error), "error")
            return
        start_scan(dataset, recipe, like=like)
        st.rerun()
    if desk.latest_scan:
        st.page_link("pages/explore.py", label="See the last scan", icon=":material/arrow_forward:")
    elif why := why_outdated(desk.workspace, desk.dataset, desk.choices):
        show_text(f"{why} Your decisions are kept.", "info")


def prepare(dataset: Dataset) -> None:
    heading = st.container()
    # First, so that another table can be opened even if this one cannot be read.
    with st.expander("Open another table", key=f"picker{st.session_state.get('openings', 0)}"):
        show_picker(dataset)
    desk = open_current_desk()
    with heading:
        show_heading(desk)
    labels, columns, scan = st.columns([10, 10, 7], border=True)
    with labels:
        show_classes(desk)
    with columns:
        show_columns(desk)
    with scan:
        recipe, noise = choose_scan(desk)
        offer_scan(desk, recipe, noise)
    rows, *beside = st.columns([1, 1] if noise else 1, gap="medium")
    rows.subheader("First rows", anchor=False)
    rows.dataframe(desk.data.table.frame.head(50), height=250, row_height=30)
    if noise:
        with beside[0]:
            preview_noise(desk, noise)


if dataset := current_dataset():
    body = st.container()
    show_storage(dataset)  # before the rest, so that an unreadable dataset can be deleted too
    with body:
        prepare(dataset)
else:
    welcome()
