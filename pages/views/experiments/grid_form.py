"""Choosing what an experiment runs."""

from typing import Any

import streamlit as st

from ncrt_core.experiments.catalogue import COMPARED_METHODS, title_of
from ncrt_core.experiments.grid import MAX_SEEDS, Grid
from ncrt_core.experiments.presets import PRESETS
from ncrt_core.experiments.split import MIN_ROWS, training_size
from ncrt_core.experiments.store import Experiment, load_results, plan_experiment, start_experiment
from ncrt_core.pipeline.injection.noise import MAX_RATE, NOISE_KINDS
from ncrt_core.session.session import Session
from ncrt_core.wording import counted
from pages.common.text import errors_shown
from pages.views.data.reading import GROUPINGS

RATES = range(0, int(MAX_RATE) + 1, 5)
NOISE_HELP = "\n".join(f"- **{kind}**: {words}" for kind, words in NOISE_KINDS.items()) + (
    "\n\nType a mixture, such as uniform+block, whose kinds then share the rate evenly."
)


def _choose_preset() -> str:
    name = st.selectbox(
        "Start from",
        PRESETS,
        format_func=lambda name: PRESETS[name].title,
        key="preset",
        persist_state="session",
    )
    st.caption(" ".join([PRESETS[name].summary, *PRESETS[name].left_out]))
    return name


def _choose_grid(session: Session, name: str) -> Grid:
    preset = PRESETS[name]

    def kept(field: str) -> dict[str, Any]:
        """Each preset remembers its own changes."""
        return {"key": f"{field} {name}", "persist_state": "session"}

    methods = st.multiselect(
        "Methods",
        [method for method, entry in COMPARED_METHODS.items() if entry.installed],
        preset.runnable.methods,
        format_func=title_of,
        select_all=False,
        **kept("methods"),
    )
    noises = st.multiselect(
        "Noise",
        NOISE_KINDS,  # no mixtures, since Enter takes the nearest offer over what was typed
        preset.grid.noises,
        help=NOISE_HELP,
        accept_new_options=True,
        select_all=False,
        **kept("noises"),
    )
    rates = st.multiselect(
        "Rates",
        RATES,
        preset.grid.rates,
        "{}%".format,
        filter_mode=None,  # or a typed 2 would become 25%
        select_all=False,
        **kept("rates"),
    )
    left, right = st.columns(2)
    seeds = left.number_input("Seeds", 1, MAX_SEEDS, preset.grid.seeds, **kept("seeds"))
    rows = right.number_input(
        "Training rows",
        MIN_ROWS,
        value=training_size(session.data, None),
        step=500,
        help="The rest of the table is the test set, and its labels never get noise.",
        key=f"training rows {session.dataset.id}",
    )
    return Grid(tuple(noises), tuple(rates), tuple(methods), seeds, rows)


def choose_experiment(session: Session) -> Experiment | None:
    """What the form now describes, if that can be run."""
    st.subheader("Compare methods", anchor=False)
    preset = _choose_preset()
    action = st.container()  # above the details, which can run off the screen
    grid = _choose_grid(session, preset)
    grouping: Any = st.selectbox(
        "Tell apart",
        GROUPINGS,
        list(GROUPINGS).index(session.options.grouping),
        format_func=GROUPINGS.__getitem__,
        key=f"experiment grouping {session.dataset.id}",
    )
    options = session.options.updated(grouping=grouping)
    with action, errors_shown():
        experiment = plan_experiment(session.workspace, session.dataset, options, grid)
        _run_button(session, experiment)
        return experiment
    return None


def _run_button(session: Session, experiment: Experiment) -> None:
    results = load_results(session.workspace, experiment)
    done = len(results.outcomes) - len(results.failures)
    left = len(experiment.grid.cells) - done
    st.button(
        f"Run {counted(left, 'more cell' if done else 'cell')}" if left else "Show stored results",
        type="primary" if left else "secondary",
        width="stretch",
        on_click=start_experiment,
        args=(session.workspace, experiment),
        key="run experiment",
    )
