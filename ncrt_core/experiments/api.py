"""Experiments from Python, where a researcher can add methods of their own."""

from collections.abc import Mapping, Sequence

import pandas as pd

from ncrt_core.experiments.grid import Grid
from ncrt_core.experiments.results import Results
from ncrt_core.experiments.runner import run_cells
from ncrt_core.experiments.store import settle_grid
from ncrt_core.experiments.task import Cleaner
from ncrt_core.pipeline.api import PathName
from ncrt_core.tables import (
    Choices,
    Grouping,
    find_sources,
    label_table,
    read_table,
    table_from_frame,
)


def compare(
    frame_or_path: pd.DataFrame | PathName | Sequence[PathName],
    grid: Grid,
    own: Mapping[str, Cleaner] | None = None,
    *,
    label: str | None = None,
    grouping: Grouping = "detailed",
    benign: str | None = None,
) -> Results:
    """Run the grid's methods and your `own`, which come first. Nothing is written."""
    grid = grid.checked(own or {})
    if isinstance(frame_or_path, pd.DataFrame):
        table = table_from_frame(frame_or_path)
    else:
        paths = frame_or_path if isinstance(frame_or_path, list | tuple) else [frame_or_path]
        table = read_table(find_sources(list(map(str, paths))))
    data = label_table(table, Choices(label, grouping=grouping, benign=benign))
    grid = settle_grid(grid, data)
    return Results(grid, dict(run_cells(data, grid.train_rows, grid.cells, own or {})))
