"""The one runner, behind the page, the command and the Python call."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ncrt_core.experiments.grid import Cell
from ncrt_core.experiments.results import Outcome
from ncrt_core.experiments.store import list_experiments, load_results, save_outcome
from ncrt_core.experiments.task import Cleaner
from ncrt_core.experiments.trial import Trial
from ncrt_core.methods.base import Progress, no_progress
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.workspace.store import Workspace


def run_cells(
    data: LabelledTable, train_rows: int | None, cells: Sequence[Cell], own: Mapping[str, Cleaner]
) -> Iterator[tuple[Cell, Outcome]]:
    for seed, of_seed in groupby(cells, key=lambda cell: cell.seed):
        trial = Trial(data, train_rows, seed, own)
        for cell in of_seed:
            yield cell, trial.run(cell)


def run_stored(workspace: Workspace, experiment_id: str, progress: Progress = no_progress) -> None:
    """Run the cells of a saved experiment that have no outcome yet."""
    experiment = next(e for e in list_experiments(workspace) if e.id == experiment_id)
    grid, results = experiment.grid, load_results(workspace, experiment)
    waiting = [cell for cell in grid.cells if cell not in results.outcomes]
    progress(results.progress_words, results.share)
    for cell, outcome in run_cells(experiment.read(workspace), grid.train_rows, waiting, {}):
        save_outcome(workspace, experiment, cell, outcome)
        results = load_results(workspace, experiment)
        progress(results.progress_words, results.share)
