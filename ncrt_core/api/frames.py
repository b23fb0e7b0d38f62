"""A DataFrame as a stored dataset, and a session's table as the caller's own DataFrame."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from ncrt_core.api.inputs import ArrayLike, by_position, warn
from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.identifiers import fingerprint
from ncrt_core.io.cells import plain
from ncrt_core.io.document import NewCells
from ncrt_core.io.reading import table_from_frame
from ncrt_core.io.sheets import write_sheet
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Source
from ncrt_core.schema.edits.patches import table_patch
from ncrt_core.session.export.plan import ExportPlan
from ncrt_core.session.unapplied import is_decided
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.store import Workspace


@contextmanager
def frame_source(workspace: Workspace, frame: pd.DataFrame) -> Iterator[tuple[Source, ...]]:
    """As a Parquet file named by its contents, since another pyarrow may write other bytes."""
    cells = table_from_frame(frame).frame
    rows = hashlib.sha256(pd.util.hash_pandas_object(cells, index=False).to_numpy()).hexdigest()
    stem = f"dataframe-{len(cells)}-"
    kinds = [(kind.kind, str(getattr(kind, "tz", ""))) for kind in cells.dtypes]
    name = f"{stem}{fingerprint(rows, list(cells), kinds)[:12]}.parquet"
    alike = [d for d in list_datasets(workspace) if len(d.files) == 1 and d.title.startswith(stem)]
    if known := next((dataset for dataset in alike if dataset.title == name), None):
        yield known.sources(workspace)
        return
    if decided := next((dataset for dataset in alike if is_decided(workspace, dataset)), None):
        warn(
            "%s has as many rows, but other columns, values or order. Its decisions do not "
            "apply here.",
            decided.title,
        )
    with TemporaryDirectory(prefix="ncrt-") as folder:
        write_sheet(cells, path := Path(folder, name))
        yield find_sources([path])


def as_mask(mask: ArrayLike, index: pd.Index, is_dropped: BoolVector) -> BoolVector:
    """A Series is matched by index, and may lack only dropped rows. Others go by position."""
    if pd.api.types.is_scalar(mask):
        raise InputError(f"{mask!r} is not a mask. To drop a finding, give its id.")
    if isinstance(mask, pd.Series) and not mask.index.equals(index):
        is_plain = index.is_unique and mask.index.is_unique and mask.index.nlevels == index.nlevels
        if not (
            is_plain
            and mask.index.isin(index).all()
            and (index.isin(mask.index) | is_dropped).all()
        ):
            raise InputError(
                "The mask's index does not match the table's. Make it from the whole of "
                "session.table, or give an array with a value for each row."
            )
        mask = mask.reindex(index, fill_value=False)
    values = by_position(mask, index, "The mask")
    if values.shape[1] != 1 or pd.api.types.infer_dtype(values.iloc[:, 0]) != "boolean":
        raise InputError('A mask holds True or False for each row, as df["port"] == 22 does.')
    return values.iloc[:, 0].to_numpy(dtype=bool, na_value=False)


def corrected_frame(plan: ExportPlan, frame: pd.DataFrame) -> pd.DataFrame:
    """`frame` has the table's rows in the order named. Its names and types are kept."""
    patch = table_patch(plan.session.without_noise, plan.edits, plan.layout)
    order = plan.session.named_order
    names, place = list(table_from_frame(frame[:1]).frame), np.argsort(order)
    corrected = frame.copy(deep=False)
    for name, cells in patch.cells.items():
        if name not in names:  # a table without labels gains the column
            corrected[name] = None
            names.append(name)
        column = corrected.iloc[:, names.index(name)]
        corrected.isetitem(
            names.index(name), _with_cells(column, NewCells(place[cells.rows], cells.values))
        )
    for name, added in patch.added.items():
        corrected[name] = added.to_pandas().array.take(order)
    return corrected[patch.keep[order]]


def _with_cells(column: pd.Series, cells: NewCells) -> pd.Series:
    """The column keeps its type wherever that can hold the new values."""
    values = list(cells.values)
    if isinstance(column.dtype, pd.CategoricalDtype):
        new = pd.Index(values).dropna().unique().difference(column.cat.categories, sort=False)
        column = column.cat.add_categories(new)
    changed = column.astype(object)
    changed.iloc[cells.rows] = values
    with suppress(TypeError, ValueError, OverflowError):
        typed = changed.astype(column.dtype)
        if list(map(plain, typed.iloc[cells.rows].tolist())) == values:
            return typed
    return changed
