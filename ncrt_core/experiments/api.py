"""Experiments from Python, where a researcher can add methods of their own."""

from collections.abc import Mapping

from ncrt_core.api.inputs import TableLike, load_table
from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.results import Results
from ncrt_core.experiments.runner import run_cells
from ncrt_core.experiments.store import settle_grid
from ncrt_core.experiments.task import Cleaner
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Grouping, Names, TableOptions


def compare(
    frame_or_path: TableLike,
    grid: Grid,
    own: Mapping[str, Cleaner] | None = None,
    *,
    label: str | None = None,
    grouping: Grouping = "detailed",
    benign: Names | None = None,
) -> Results:
    """Run the grid's methods and your `own`, which come first. Nothing is written."""
    grid = grid.checked(own or {})
    options = TableOptions().updated(label=label, grouping=grouping, benign=benign)
    data = label_table(load_table(frame_or_path), options)
    grid = settle_grid(grid, data)
    return Results(grid, dict(run_cells(data, grid.train_rows, grid.cells, own or {})))
