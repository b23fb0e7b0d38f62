"""Spoil the table's labels on purpose, and compare methods at mending them."""

import streamlit as st

from ncrt_core.experiments.naming import heading, name_experiments
from ncrt_core.experiments.results import Results
from ncrt_core.experiments.store import (
    Experiment,
    experiments_on,
    job_of,
    load_results,
    running_experiments,
    start_experiment,
)
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.jobs import FAILED, RUNNING, Job
from pages.common.tab import open_current_desk, show_heading, workspace
from pages.common.text import show_text
from pages.components.watching import rerun_when
from pages.views.experiments.grid_form import choose_experiment
from pages.views.experiments.results import offer_outputs, show_noise, show_results
from pages.views.shared.scanning import show_job


def introduce(planned: Experiment | None) -> None:
    st.subheader("Which method mends this table best?", anchor=False)
    st.write(
        "An experiment takes the file's labels as the truth, spoils some in a training sample, and "
        "lets each method clean them. One classifier then learns from each result, and is tested "
        "on the rest of the table. A cell is one method at one noise, rate and seed; three "
        "references run beside the methods. Press "
        "**Run**, and the curves appear here."
    )
    if planned:
        show_noise(planned)


def show_running(dataset: Dataset) -> None:
    """Every one in the workspace, whichever is shown below, since each keeps the machine busy."""
    running = running_experiments(workspace())
    names = name_experiments([*running, *experiments_on(workspace(), dataset)])
    for experiment, job in running.items():
        where = f"{experiment.dataset.title}: " * (experiment.dataset.id != dataset.unspoiled.id)
        show_job(job, where + names[experiment.id], "Stop", f"stop {job.id}")


def show_standing(experiment: Experiment, job: Job | None, results: Results) -> None:
    if job and job.state == RUNNING:
        rerun_when(lambda: job_of(workspace(), experiment) != job)  # to draw each new cell
    elif results.share < 1 or results.failures:
        cause = f" {job.error}" if job and job.state == FAILED else ""
        stopped = results.share < 1
        with st.container(horizontal=True, vertical_alignment="center"):
            if stopped:
                show_text(f"Unfinished: {results.standing}.{cause}", "error" if cause else "info")
            st.button(
                "Resume" if stopped else "Retry the failed cells",
                on_click=start_experiment,
                args=(workspace(), experiment),
            )
    if results.failures:
        with st.expander(
            f"{counted(len(results.failures), 'cell')} failed", icon=":material/error:"
        ):
            for why in dict.fromkeys(results.failures.values()):
                cells = [str(cell) for cell, error in results.failures.items() if error == why]
                show_text(f"{listed(cells, 3)}: {why}", "error")


def show_stored(experiments: list[Experiment]) -> None:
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
        job, results = job_of(workspace(), experiment), load_results(workspace(), experiment)
        offer_outputs(experiment, results)
    with st.container():
        caveat = " The demo has wrong labels of its own, and mending those counts as an error."
        show_text(
            f"{heading(experiment, results)}.{caveat * experiment.dataset.synthetic}", "quiet"
        )
        show_standing(experiment, job, results)
    show_results(experiment, results)


desk = open_current_desk()
show_heading(desk)
if desk.dataset.noise:
    show_text("Experiments start from the file's own labels, without that injected noise.", "info")
form, view = st.columns([3, 7], gap="medium")
with form, st.container(border=True):
    planned = choose_experiment(desk)
with view:
    with st.container(key="running_slot"):
        show_running(desk.dataset)
    if stored := experiments_on(workspace(), desk.dataset):
        show_stored(stored)
    else:
        introduce(planned)
