"""An experiment's curves, tables and tests, as far as it has run."""

import streamlit as st

from ncrt_core.experiments.catalogue import title_of
from ncrt_core.experiments.curves import draw_curves
from ncrt_core.experiments.measures import MEASURES, SECTIONS
from ncrt_core.experiments.outputs import outputs_of
from ncrt_core.experiments.results import Results
from ncrt_core.experiments.split import injected_transitions
from ncrt_core.experiments.store import Experiment
from ncrt_core.experiments.tables import Sheet, by_measure, by_rate, signed_ranks
from ncrt_core.pipeline.injection.noise import Noise
from pages.common.tab import workspace
from pages.common.text import show_text
from pages.components.downloads import download_button
from pages.views.shared.transitions import show_injected

ROW_HEIGHT = 30


def show_results(experiment: Experiment, results: Results) -> None:
    views = {
        "Curves": lambda: _show_curves(results),
        "Every measure": lambda: _show_measures(experiment, results),
        "Significance": lambda: _show_tests(experiment, results),
        "Noise": lambda: show_noise(experiment),
    }
    tabs = st.tabs(list(views), key="results view", on_change="rerun")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show()


def offer_outputs(experiment: Experiment, results: Results) -> None:
    with st.popover("Download", icon=":material/download:"), st.container(gap=None):
        for output in outputs_of(experiment, results):
            download_button(output.title, output.name, output.write, type="tertiary")


def show_noise(experiment: Experiment) -> None:
    noise = Noise(*_choose_setting(experiment))
    st.caption(f"{noise.summary} These are the training labels of the first seed.")
    data = experiment.read(workspace())
    show_injected(noise, injected_transitions(data, experiment.grid.train_rows, noise))


def _choose_setting(experiment: Experiment) -> tuple[str, float]:
    grid = experiment.grid
    with st.container(horizontal=True):
        noise = st.selectbox("Noise kind", grid.noises, width=200)
        return noise, st.selectbox("Rate", grid.rates, format_func="{:g}%".format, width=120)


def _choose_measure(*, labelled: bool) -> str:
    return st.selectbox(
        "Measure",
        MEASURES,
        format_func=lambda name: MEASURES[name].title,
        key="measure",
        persist_state="session",
        label_visibility="visible" if labelled else "collapsed",
        width=260,
    )


def _show_sheet(sheet: Sheet) -> None:
    if len(sheet.cells):
        show_text(sheet.title, "quiet")
        st.dataframe(sheet.cells, hide_index=True, row_height=ROW_HEIGHT, height="content")


def _show_curves(results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        measure = _choose_measure(labelled=False)
        show_text(MEASURES[measure].meaning, "quiet")
    if not (results.summary["measure"] == measure).any():
        show_text("No cell has this figure yet.", "info")
        return
    st.plotly_chart(draw_curves(results, measure), config={"displayModeBar": False})
    for noise in results.grid.noises:
        _show_sheet(by_rate(results, noise, measure))


def _show_measures(experiment: Experiment, results: Results) -> None:
    noise, rate = _choose_setting(experiment)
    sheets = [by_measure(results, noise, rate, section) for section in SECTIONS]
    for sheet in sheets:
        _show_sheet(sheet)
    if not any(len(sheet.cells) for sheet in sheets):
        show_text("No cell of this noise and rate has run yet.", "info")


def _show_tests(experiment: Experiment, results: Results) -> None:
    with st.container(horizontal=True):
        measure = _choose_measure(labelled=True)
        method = st.selectbox("Method", experiment.grid.methods, format_func=title_of, width=260)
    _show_sheet(sheet := signed_ranks(results, measure, method))
    if len(sheet.cells):
        st.caption("Paired by seed, and not corrected for the number of tests.")
    if experiment.grid.seeds < 5 or not len(sheet.cells):
        show_text("A test needs two finished seeds, and five before p can fall under 0.05.", "info")
