"""Experiments in the workspace. Each cell is stored as it ends, so a stopped grid resumes."""

from dataclasses import replace
from functools import cached_property
from importlib.metadata import version

import msgspec

from ncrt_core.errors import InputError
from ncrt_core.experiments.grid import Cell, Grid
from ncrt_core.experiments.results import Outcome, Results
from ncrt_core.experiments.split import training_size
from ncrt_core.identifiers import fingerprint, now, to_json
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.opening import read_dataset
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.jobs import RUNNING, Job, latest_job, start_job
from ncrt_core.workspace.store import Workspace

JOB = "experiment"


class Experiment(msgspec.Struct, frozen=True, dict=True):
    dataset: Dataset  # with no noise of its own: its labels are the truth
    options: TableOptions = msgspec.field(name="choices")
    grid: Grid = msgspec.field()

    @cached_property
    def subject(self) -> str:
        return fingerprint(self.dataset.id, self.options, self.grid.train_rows, version("ncrt"))

    @cached_property
    def id(self) -> str:
        return fingerprint(self.dataset.id, self.options, self.grid)

    def read(self, workspace: Workspace) -> LabelledTable:
        return read_dataset(workspace, self.dataset, self.options)


def settle_grid(grid: Grid, data: LabelledTable) -> Grid:
    """Refuses at once what would make every cell fail."""
    if len(data.families.names) < 2:
        raise InputError("Grouped like this, the table has one class. Tell its labels apart.")
    for noise in grid.noises:
        Noise(noise, 0).settled_for(data)
    return replace(grid, train_rows=training_size(data, grid.train_rows))


def plan_experiment(
    workspace: Workspace, dataset: Dataset, options: TableOptions, grid: Grid
) -> Experiment:
    dataset = dataset.without_noise
    data = read_dataset(workspace, dataset, options)
    return Experiment(
        dataset, replace(options, label=data.label), settle_grid(grid.checked(), data)
    )


def save_experiment(workspace: Workspace, experiment: Experiment, *, fresh: bool = False) -> None:
    """Make it the latest, ready to run: its failed cells are forgotten, or with `fresh` all."""
    stored = load_results(workspace, experiment)
    forgotten = stored.outcomes if fresh else stored.failures
    with workspace.writing() as database:
        database.executemany(
            "DELETE FROM outcomes WHERE subject = ? AND cell = ?",
            [(experiment.subject, to_json(cell)) for cell in forgotten],
        )
        database.execute(
            "INSERT OR REPLACE INTO experiments VALUES (?, ?, ?, ?)",
            (experiment.id, experiment.dataset.id, to_json(experiment), now()),
        )


def start_experiment(workspace: Workspace, experiment: Experiment, *, fresh: bool = False) -> None:
    """In the background, unless every cell is stored."""
    save_experiment(workspace, experiment, fresh=fresh)
    if load_results(workspace, experiment).share < 1:
        start_job(workspace, JOB, experiment.id)


def job_of(workspace: Workspace, experiment: Experiment) -> Job | None:
    return latest_job(workspace, JOB, experiment.id)


def list_experiments(workspace: Workspace) -> list[Experiment]:
    """The one started last comes first."""
    rows = workspace.query("SELECT definition FROM experiments ORDER BY started DESC")
    return [msgspec.json.decode(row["definition"], type=Experiment) for row in rows]


def running_experiments(workspace: Workspace) -> dict[Experiment, Job]:
    jobs = {found: job_of(workspace, found) for found in list_experiments(workspace)}
    return {found: job for found, job in jobs.items() if job and job.state == RUNNING}


def experiments_on(workspace: Workspace, dataset: Dataset) -> list[Experiment]:
    without_noise = dataset.without_noise.id
    return [found for found in list_experiments(workspace) if found.dataset.id == without_noise]


def save_outcome(
    workspace: Workspace, experiment: Experiment, cell: Cell, outcome: Outcome
) -> None:
    sql = "INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?)"
    workspace.execute(
        sql, experiment.dataset.id, experiment.subject, to_json(cell), to_json(outcome)
    )


def load_results(workspace: Workspace, experiment: Experiment) -> Results:
    rows = workspace.query("SELECT * FROM outcomes WHERE subject = ?", experiment.subject)
    stored = {msgspec.json.decode(row["cell"], type=Cell): row["outcome"] for row in rows}
    cells = [cell for cell in experiment.grid.cells if cell in stored]
    return Results(
        experiment.grid, {cell: msgspec.json.decode(stored[cell], type=Outcome) for cell in cells}
    )
