"""The experiments that are running, and those that are stored."""

import streamlit as st

from ncrt_core.experiments import store
from ncrt_core.experiments.naming import heading, name_experiments
from ncrt_core.experiments.results import Results
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.jobs import FAILED, RUNNING, Job
from pages.common.tab import workspace
from pages.common.text import show_text
from pages.components.watching import rerun_when
from pages.views.experiments.results import offer_outputs, show_results
from pages.views.shared.scanning import show_job


def show_running(dataset: Dataset) -> None:
    """Every one in the workspace, whichever is shown below, since each keeps the machine busy."""
    running = store.running_experiments(workspace())
    names = name_experiments([*running, *store.experiments_on(workspace(), dataset)])
    for experiment, job in running.items():
        where = f"{experiment.dataset.title}: " * (
            experiment.dataset.id != dataset.without_noise.id
        )
        show_job(job, where + names[experiment.id], "Stop", f"stop {job.id}")


def show_state(experiment: store.Experiment, job: Job | None, results: Results) -> None:
    if job and job.state == RUNNING:
        rerun_when(lambda: store.job_of(workspace(), experiment) != job)  # to draw each new cell
    elif results.share < 1 or results.failures:
        cause = f" {job.error}" if job and job.state == FAILED else ""
        stopped = results.share < 1
        with st.container(horizontal=True, vertical_alignment="center"):
            if stopped:
                show_text(
                    f"Unfinished: {results.progress_words}.{cause}", "error" if cause else "info"
                )
            st.button(
                "Resume" if stopped else "Retry the failed cells",
                on_click=store.start_experiment,
                args=(workspace(), experiment),
            )
    if results.failures:
        with st.expander(
            f"{counted(len(results.failures), 'cell')} failed", icon=":material/error:"
        ):
            for why in dict.fromkeys(results.failures.values()):
                cells = [str(cell) for cell, error in results.failures.items() if error == why]
                show_text(f"{listed(cells, 3)}: {why}", "error")


def show_stored(experiments: list[store.Experiment]) -> None:
    names = name_experiments(experiments)
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.selectbox(
            "Experiment",
            names,
            format_func=names.__getitem__,
            label_visibility="collapsed",
            key=f"experiment {experiments[0].id}",  # so that a new one is shown at once
        )
        experiment = next(found for found in experiments if found.id == chosen)
        # In this order, so that a job which ends in between is not taken for a stopped one.
        job = store.job_of(workspace(), experiment)
        results = store.load_results(workspace(), experiment)
        offer_outputs(experiment, results)
    with st.container():
        caveat = " The demo has wrong labels of its own, and mending those counts as an error."
        show_text(
            f"{heading(experiment, results)}.{caveat * experiment.dataset.synthetic}", "quiet"
        )
        show_state(experiment, job, results)
    show_results(experiment, results)
