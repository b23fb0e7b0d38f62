"""How files are read unless the analyst says otherwise: as last time, with a new split held out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ncrt_core.errors import InputError
from ncrt_core.io.table import Source
from ncrt_core.schema.holdout import also_holding, suggest_holdout
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.opening import parse_sources, read_sources
from ncrt_core.workspace.datasets import StoredFile, list_datasets, stored_file
from ncrt_core.workspace.options import holdout_is_strict, recall_files, recall_options
from ncrt_core.workspace.store import Workspace


def options_for(workspace: Workspace, sources: tuple[Source, ...], **given: Any) -> TableOptions:
    """The defaults for these files, under the keywords of `TableOptions.updated`."""
    return default_options(workspace, sources, given.get("label")).updated(**given)


def default_options(
    workspace: Workspace, sources: tuple[Source, ...], label: str | None = None
) -> TableOptions:
    """A split is held out when first seen. One that was let in then stays in."""
    if len(recall_files(workspace, sources, label)) == len(sources):
        return recall_options(workspace, sources, label)
    files = [stored_file(workspace, source) for source in sources]
    before = max(_versions(workspace, files), key=lambda v: len(recall_files(workspace, v, label)))
    options, table = recall_options(workspace, before, label), parse_sources(workspace, sources)
    recalled = recall_files(workspace, before, label)
    pairs = [(old, new) for old, new in zip(before, files, strict=True) if old.checksum in recalled]
    if before != files:
        if not holdout_is_strict(workspace, [old for old, _ in pairs], options):
            pairs = []  # under version 0.1.0, nobody had to choose to let a test split in
        if not _can_be_read(workspace, sources, options):
            options = also_holding(table, TableOptions(label), options.holdout)
    seen = suggest_holdout(table, [new.checksum for _, new in pairs])
    return also_holding(table, options, [p for p in suggest_holdout(table) if p not in seen])


def _versions(workspace: Workspace, files: list[StoredFile]) -> Iterator[list[StoredFile]]:
    """The files as they are, and as they were before they changed on disk, the latest first."""
    yield files
    for dataset in list_datasets(workspace):
        earlier = [
            next((replace(old, name=new.name) for old in dataset.files if new.replaces(old)), new)
            for new in files
        ]
        if earlier != files:
            yield earlier


def _can_be_read(workspace: Workspace, sources: tuple[Source, ...], options: TableOptions) -> bool:
    """A changed file may have lost a column or a class that the options name."""
    try:
        read_sources(workspace, sources, options)
    except InputError:
        return False
    return True
