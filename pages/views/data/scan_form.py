"""Choosing a scan's method and any injected noise, and starting it."""

import streamlit as st

from ncrt_core.methods.catalogue import METHODS
from ncrt_core.pipeline.config import MAX_SEED, ScanConfig
from ncrt_core.pipeline.injection.noise import (
    MAX_RATE,
    NOISE_KINDS,
    Noise,
    injected_matrix,
    mixture,
)
from ncrt_core.session.session import Session
from ncrt_core.workspace.datasets import has_other_label, list_datasets
from pages.common.tab import switch_to
from pages.common.text import errors_shown, show_text
from pages.views.data.reading import choose_holdout
from pages.views.shared.scanning import show_scan_progress
from pages.views.shared.transitions import show_injected


def choose_noise(session: Session, seed: int) -> Noise | None:
    now, key = session.dataset.noise, session.dataset.id
    kinds = st.multiselect(
        "Noise to inject",
        NOISE_KINDS,
        now.kinds if now else [],
        placeholder="None: my labels as they are",
        help="Inject noise into a copy of the labels, to measure a method against known errors. "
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


def preview_noise(session: Session, noise: Noise) -> None:
    st.subheader("What this noise does", anchor=False)
    truth = session.without_noise.labels
    with errors_shown():
        noisy = session.with_noise(noise).labels
        show_injected(noise, injected_matrix(truth.codes, noisy.codes, truth.names))


def choose_scan(session: Session) -> tuple[ScanConfig, Noise | None]:
    last = next((scan.settings.config for scan in session.scans), ScanConfig())
    key, names = session.dataset.id, list(METHODS)
    st.subheader("Scan", anchor=False)
    left, right = st.columns([3, 2])
    method = left.selectbox(
        "Method",
        names,
        names.index(last.method),
        format_func=lambda name: METHODS[name].title,
        key=f"method {key}",
    )
    first_seed = session.dataset.noise.seed if session.dataset.noise else last.seed
    seed = right.number_input("Seed", 0, MAX_SEED, first_seed, key=f"seed {key}")
    st.caption(METHODS[method].summary)
    if not session.data.has_classes:
        show_text(
            "With no two classes to learn from, a scan only maps and groups the rows.", "info"
        )
    noise = choose_noise(session, seed) if session.data.has_classes else None
    choose_holdout(session)
    return ScanConfig(method, seed, reference_rows=last.reference_rows), noise


def choose_example(session: Session) -> str | None:
    """Offered only where there is another dataset to learn from."""
    others = {
        other.id: other.full_title if has_other_label(session.workspace, other) else other.title
        for other in list_datasets(session.workspace)
        if not other.noise and other.files_id != session.dataset.files_id
    }
    if not others:
        return None
    opened_for = st.session_state.get("new traffic", {}).get(session.dataset.id)
    last = next((scan.settings.like for scan in session.scans), opened_for)
    return st.selectbox(
        "Learn from",
        others,
        list(others).index(last) if last in others else None,
        format_func=others.__getitem__,
        placeholder="This table's own labels",
        help="For new traffic: judge it by a dataset that you have reviewed, decisions included.",
        key=f"like {session.dataset.id}",
    )


def offer_scan(session: Session, config: ScanConfig, noise: Noise | None) -> None:
    like = None if noise else choose_example(session)
    if show_scan_progress(session, then="pages/explore.py"):
        return
    if st.button("Run", type="primary", width="stretch"):
        with errors_shown():
            session = session.reopened(session.options, noise)
            switch_to(session.dataset)
            session.start_scan(config, like=like)
            st.rerun()
    if session.latest_scan:
        st.page_link("pages/explore.py", label="See the last scan", icon=":material/arrow_forward:")
    elif why := session.why_outdated:
        show_text(f"{why} Your decisions are kept.", "info")
