"""Inject noise into the table's labels, and compare methods at correcting it."""

import streamlit as st

from ncrt_core.experiments.store import Experiment, experiments_on
from pages.common.tab import current_session, show_heading, workspace
from pages.common.text import show_text
from pages.views.experiments.grid_form import choose_experiment
from pages.views.experiments.results import show_noise
from pages.views.experiments.stored import show_running, show_stored


def introduce(planned: Experiment | None) -> None:
    st.subheader("Which method mends this table best?", anchor=False)
    st.write(
        "An experiment takes the file's labels as the truth, adds noise to a training sample, "
        "and lets each method clean them. One classifier then learns from each result, and is "
        "tested on the rest of the table. A cell is one method at one noise, rate and seed; three "
        "references run beside the methods. Press "
        "**Run**, and the curves appear here."
    )
    if planned:
        show_noise(planned)


session = current_session()
show_heading(session)
if session.dataset.noise:
    show_text("Experiments start from the file's own labels, without that injected noise.", "info")
form, view = st.columns([3, 7], gap="medium")
with form, st.container(border=True):
    planned = choose_experiment(session)
with view:
    with st.container(key="running_slot"):
        show_running(session.dataset)
    if stored := experiments_on(workspace(), session.dataset):
        show_stored(stored)
    else:
        introduce(planned)
