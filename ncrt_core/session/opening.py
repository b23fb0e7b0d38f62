"""Opening files as a dataset, and reading a stored one once for every browser tab."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count
from pathlib import Path

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED
from ncrt_core.errors import InputError
from ncrt_core.io.names import column_meant
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from ncrt_core.io.table import Source, Table
from ncrt_core.pipeline.injection.noise import BY_CHANCE, Noise, inject_noise, with_labels
from ncrt_core.samples.demo import DEMO_NAME, demo_flows
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import TableOptions
from ncrt_core.workspace import datasets
from ncrt_core.workspace.column_cache import keep_columns, kept_columns
from ncrt_core.workspace.options import recall_options, remember_options
from ncrt_core.workspace.scans import list_scans, load_result
from ncrt_core.workspace.store import Workspace


class _SameBytes:
    """A cache key under which files are equal wherever they lie."""

    def __init__(self, workspace: Workspace, sources: Sequence[Source]) -> None:
        self.workspace, self.sources = workspace, tuple(sources)
        self._key = tuple((source.name, source.checksum) for source in sources)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameBytes) and self._key == other._key


@lru_cache(maxsize=2)
def _parse(files: _SameBytes) -> Table:
    return kept_columns(files.workspace, files.sources) or read_table(files.sources)


@lru_cache(maxsize=4)
def _label(files: _SameBytes, options: TableOptions) -> LabelledTable:
    return label_table(_parse(files), options)


def parse_sources(workspace: Workspace, sources: tuple[Source, ...]) -> Table:
    return replace(_parse(_SameBytes(workspace, sources)), sources=sources)


@lru_cache(maxsize=4)
def read_sources(
    workspace: Workspace,
    sources: tuple[Source, ...],
    options: TableOptions,
    noise: Noise | None = None,
) -> LabelledTable:
    data = _label(_SameBytes(workspace, sources), options)
    data = replace(data, table=replace(data.table, sources=sources))
    return inject_noise(data, noise) if noise else data


def read_dataset(
    workspace: Workspace, dataset: datasets.Dataset, options: TableOptions
) -> LabelledTable:
    data = read_sources(workspace, dataset.sources(workspace), options, dataset.noise)
    if dataset.noise and not BY_CHANCE.issuperset(dataset.noise.kinds):
        scans = reversed(list_scans(workspace, dataset))
        if first := next((s for s in scans if s.settings.options.grouping == "detailed"), None):
            return _with_noise_of(workspace, first.id, data)
    return data


@lru_cache(maxsize=4)
def _with_noise_of(workspace: Workspace, scan_id: str, data: LabelledTable) -> LabelledTable:
    """Noise that goes by position moves when another version takes other columns as features."""
    found, names = load_result(workspace, scan_id, data), data.labels.names
    if len(found.given) != len(data.held_out) or set(found.classes[: len(names)]) != set(names):
        return data
    codes = np.append(pd.Index(names).get_indexer(found.classes), UNLABELLED)[found.given]
    return data if np.array_equal(codes, data.labels.codes) else with_labels(data, codes)


def current_options(workspace: Workspace, dataset: datasets.Dataset) -> TableOptions:
    return recall_options(workspace, dataset.files, dataset.label)


def identify_dataset(
    workspace: Workspace,
    sources: tuple[Source, ...],
    options: TableOptions,
    noise: Noise | None = None,
) -> datasets.Dataset:
    """The dataset that these files are, once they are known to be readable. Nothing is stored.

    Files that are a dataset already keep its order, in which its scans count their rows, and
    its name for the label column, under which its decisions are filed.
    """
    data = read_sources(workspace, sources, options)
    files = {source.checksum: datasets.stored_file(workspace, source) for source in sources}
    stored = datasets.list_datasets(workspace)
    demos = {other.files[0].checksum for other in stored if other.synthetic}
    noise = noise and noise.settled_for(data)
    given = datasets.Dataset(tuple(files.values()), data.label, noise, files.keys() <= demos)
    columns = list(data.table.frame)
    same = [
        other
        for other in stored
        if {file.checksum for file in other.files} == files.keys()
        and other.noise == given.noise
        and (other.label == options.label or column_meant(other.label, columns) == data.label)
    ]
    scanned = {row["dataset"] for row in workspace.query("SELECT dataset FROM scans")}
    # A workspace may hold several orders, each with its own scans and its own draw of noise.
    known = max(
        same, key=lambda d: (bool(noise) or d.id in scanned, d.id == given.id), default=given
    )
    in_order = tuple(files[file.checksum] for file in known.files)
    return datasets.with_known_origins(workspace, replace(given, files=in_order, label=known.label))


def store_dataset(
    workspace: Workspace, dataset: datasets.Dataset, options: TableOptions
) -> datasets.Dataset:
    """Keep its files and remember the options."""
    sources = dataset.sources(workspace)
    for source in sources:
        datasets.keep_bytes(workspace, source)
    keep_columns(workspace, parse_sources(workspace, sources))
    remember_options(workspace, dataset.files, replace(options, label=dataset.label))
    return datasets.save_dataset(workspace, dataset)


def open_dataset(
    workspace: Workspace,
    sources: tuple[Source, ...],
    options: TableOptions,
    noise: Noise | None = None,
    *,
    temporary: bool = False,
    synthetic: bool = False,
) -> datasets.Dataset:
    """Identify the files and store them. `temporary` ones have no origin."""
    dataset = identify_dataset(workspace, sources, options, noise)
    if temporary:
        for source in sources:
            datasets.keep_bytes(workspace, source)
        files = tuple(datasets.StoredFile(file.name, file.checksum, None) for file in dataset.files)
        dataset = replace(dataset, files=files)
    return store_dataset(
        workspace, replace(dataset, synthetic=synthetic or dataset.synthetic), options
    )


def joined_sources(old: Sequence[Source], new: Sequence[Source]) -> tuple[Source, ...]:
    """A dataset's files and some more. One whose name is taken goes under a numbered folder."""
    sources = list(old)
    for source in new:
        if same := next((s for s in sources if s.checksum == source.checksum), None):
            raise InputError(f"{source.name} is in the table already, as {same.name}.")
        names = chain([source.name], (f"{number}/{source.name}" for number in count(2)))
        free = next(name for name in names if all(name != s.name for s in sources))
        sources.append(replace(source, name=free))
    return tuple(sources)


def open_demo(workspace: Workspace) -> datasets.Dataset:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / DEMO_NAME
        demo_flows()[0].to_csv(path, index=False, lineterminator="\n", float_format="%.6f")
        sources = find_sources([path])
        options = recall_options(workspace, sources)
        return open_dataset(workspace, sources, options, temporary=True, synthetic=True)
