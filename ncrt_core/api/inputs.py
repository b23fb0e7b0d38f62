"""What a caller gives as a table: paths, a DataFrame, or features with their labels apart."""

import logging
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from ncrt_core.errors import InputError
from ncrt_core.io.names import find_name, unique_names
from ncrt_core.io.reading import read_table, table_from_frame
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Table
from ncrt_core.samples.catalogue import public_samples
from ncrt_core.schema.label_choice import NEW_LABEL
from ncrt_core.schema.options import Names, TableOptions, as_tuple
from ncrt_core.wording import listed

PathName = str | PathLike[str]
TableLike: TypeAlias = pd.DataFrame | PathName | Sequence[PathName]
ArrayLike: TypeAlias = Any  # a Series, a DataFrame, an array, a sparse matrix or a list

warn = logging.getLogger("ncrt").warning


def public_sample(name: str) -> list[Path]:
    """The files of a public sample, which are downloaded the first time."""
    samples = public_samples()
    return samples[find_name(name, list(samples), where="ncrt", kind="sample")].fetch()


@dataclass(frozen=True, eq=False)
class Given:
    """A table, with the options that follow from how it was given."""

    source: pd.DataFrame | list[Path]
    label: str | None
    ignore: tuple[str, ...] = ()
    use: tuple[str, ...] = ()

    def roles(self, ignore: Names, use: Names) -> dict[str, Any]:
        """With the caller's own, as keywords for `TableOptions.updated`."""
        ignore = (*self.ignore, *as_tuple(ignore))
        use = (*(name for name in self.use if name not in ignore), *as_tuple(use))
        return {"label": self.label, "ignore": ignore, "use": use}


def given_table(table: TableLike | ArrayLike, label: str | ArrayLike | None) -> Given:
    has_labels_apart = pd.api.types.is_list_like(label)
    if _are_paths(table):
        if has_labels_apart:
            raise InputError("Labels can be given apart only for a DataFrame or an array.")
        return Given(_paths(table), label)
    if has_labels_apart:
        return _with_labels(table, label)
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"Give a DataFrame, a file, a folder or a list of files, not a {type(table).__name__}. "
            "With an array of features, give the labels in second place."
        )
    return Given(table.copy(deep=False), label)


def load_table(source: TableLike) -> Table:
    source = given_table(source, None).source
    if isinstance(source, pd.DataFrame):
        return table_from_frame(source)
    return read_table(find_sources(source))


def say_held_out(options: TableOptions) -> None:
    if options.holdout:
        warn("Holding out %s as the test split. holdout=() lets it in.", listed(options.holdout))


def by_position(values: ArrayLike, index: pd.Index, what: str) -> pd.DataFrame:
    """A line for each row of `index`. Another order of the same index could mean either order."""
    if not isinstance(values, pd.Series | pd.DataFrame):
        values = (
            values
            if isinstance(values, list | pd.api.extensions.ExtensionArray)
            else np.asarray(values)
        )
        if np.ndim(values) not in (1, 2):
            raise InputError(f"{what} must have a value, or a line of values, for each row.")
    elif _is_reordered(values.index, index):
        raise InputError(
            f"{what} has the table's index in another order. Use .loc[table.index] to match "
            "rows by index, or .to_numpy() to match them by position."
        )
    if len(values) != len(index):
        raise InputError(f"{what} has {len(values):,} rows, and the table has {len(index):,}.")
    return pd.DataFrame(values).reset_index(drop=True).infer_objects()


def _is_reordered(own: pd.Index, index: pd.Index) -> bool:
    if len(own) != len(index) or own.equals(index) or own.nlevels != index.nlevels:
        return False
    return bool(own.isin(index).all() and index.isin(own).all())


def _are_paths(table: object) -> bool:
    if isinstance(table, list | tuple):
        return all(isinstance(each, str | PathLike) for each in table)
    return isinstance(table, str | PathLike | Iterator | Set)


def _paths(path: Any) -> list[Path]:
    return [Path(path)] if isinstance(path, str | PathLike) else list(map(Path, path))


def _with_labels(features: ArrayLike, labels: ArrayLike) -> Given:
    """An array's columns have no names to tell a leak by, so each is taken as a feature."""
    use: tuple[str, ...] = ()
    if not isinstance(features, pd.DataFrame):
        array = features.toarray() if sparse.issparse(features) else features
        if np.ndim(array) != 2:
            raise InputError("The features must have two dimensions: a line for each row.")
        features = pd.DataFrame(array).infer_objects().add_prefix("x")
        use = tuple(features)
        if isinstance(labels, pd.Series | pd.DataFrame) and len(labels) == len(features):
            features = features.set_axis(labels.index)
    cells = by_position(labels, features.index, "y")
    if cells.shape[1] != 1:
        raise InputError(f"y has {cells.shape[1]} columns. Give one label for each row.")
    own = cells.columns[0]
    name = unique_names([*features, own if isinstance(own, str) else NEW_LABEL])[-1]
    frame = features.copy(deep=False)
    if (
        isinstance(own, str)
        and own in features
        and frame[own].reset_index(drop=True).equals(cells[own])
    ):
        return Given(frame, own)
    frame[name] = cells[own].array
    return Given(frame, name, (own,) if isinstance(own, str) and own in features else (), use)
