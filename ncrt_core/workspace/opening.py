"""Opening files as a dataset, and reading a stored one once for every browser tab."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ncrt_core.pipeline.noise import Noise, spoil
from ncrt_core.tables import (
    Choices,
    LabelledTable,
    Source,
    Table,
    find_sources,
    label_table,
    read_table,
)
from ncrt_core.tables.demo import DEMO_NAME, demo_flows
from ncrt_core.workspace.choices import recall_choices, remember_choices
from ncrt_core.workspace.columns import keep_columns, kept_columns
from ncrt_core.workspace.datasets import Dataset, keep_bytes, list_datasets, save_dataset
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
def _label(files: _SameBytes, choices: Choices) -> LabelledTable:
    return label_table(_parse(files), choices)


@lru_cache(maxsize=4)
def read_sources(
    workspace: Workspace, sources: tuple[Source, ...], choices: Choices, noise: Noise | None = None
) -> LabelledTable:
    data = _label(_SameBytes(workspace, sources), choices)
    data = replace(data, table=replace(data.table, sources=sources))
    return spoil(data, noise) if noise else data


def read_dataset(workspace: Workspace, dataset: Dataset, choices: Choices) -> LabelledTable:
    return read_sources(workspace, dataset.sources(workspace), choices, dataset.noise)


def current_choices(workspace: Workspace, dataset: Dataset) -> Choices:
    return recall_choices(workspace, dataset.files, dataset.label)


def open_dataset(
    workspace: Workspace,
    sources: tuple[Source, ...],
    choices: Choices,
    noise: Noise | None = None,
    *,
    temporary: bool = False,
    synthetic: bool = False,
) -> Dataset:
    """Store the files, once they are known to be readable. `temporary` ones have no origin."""
    data = read_sources(workspace, sources, choices)
    noise = noise and noise.settled_for(data)
    files = tuple(keep_bytes(workspace, source) for source in sources)
    if temporary:
        files = tuple(replace(file, origin=None) for file in files)
    demos = {other.files[0].checksum for other in list_datasets(workspace) if other.synthetic}
    synthetic = synthetic or all(file.checksum in demos for file in files)
    remember_choices(workspace, files, replace(choices, label=data.label))
    dataset = save_dataset(workspace, Dataset(files, data.label, noise, synthetic))
    keep_columns(workspace, _parse(_SameBytes(workspace, sources)))
    return dataset


def open_demo(workspace: Workspace) -> Dataset:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / DEMO_NAME
        demo_flows()[0].to_csv(path, index=False, lineterminator="\n", float_format="%.6f")
        sources = find_sources([path])
        choices = recall_choices(workspace, sources)
        return open_dataset(workspace, sources, choices, temporary=True, synthetic=True)
