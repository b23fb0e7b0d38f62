"""Scanning a stored dataset. Apart from `scans`, so that reading one loads no method."""

from ncrt_core.errors import InputError
from ncrt_core.methods.base import Progress, no_progress
from ncrt_core.pipeline.scanning import Reviewed, run_scan
from ncrt_core.schema.options import Choices
from ncrt_core.session.in_force import decisions_in_force
from ncrt_core.session.opening import current_choices, read_dataset
from ncrt_core.workspace.datasets import Dataset, find_dataset
from ncrt_core.workspace.scans import ScanSettings, StoredScan, save_scan
from ncrt_core.workspace.store import Workspace


def scan_dataset(
    workspace: Workspace, dataset: Dataset, settings: ScanSettings, progress: Progress = no_progress
) -> StoredScan:
    progress("Reading the table", 0.0)
    own = _reviewed(workspace, dataset, settings.choices)
    like = _example(workspace, dataset, settings.like) if settings.like else None
    decided = own.decided if settings.with_decisions else None
    findings = run_scan(own.data, settings.recipe, decided, progress, like)

    progress("Saving", 0.98)
    return save_scan(workspace, dataset, settings, findings)


def _reviewed(workspace: Workspace, dataset: Dataset, choices: Choices) -> Reviewed:
    _, decided = decisions_in_force(workspace, dataset, choices)
    return Reviewed(read_dataset(workspace, dataset, choices), decided)


def _example(workspace: Workspace, dataset: Dataset, example_id: str) -> Reviewed:
    example = find_dataset(workspace, example_id)
    if example is None:
        raise InputError("The dataset to learn from has been deleted. Choose another, or none.")
    if dataset.noise:
        raise InputError("Noise cannot be injected into a table that is judged against another.")
    if {file.checksum for file in dataset.files} & {file.checksum for file in example.files}:
        raise InputError(
            f"{dataset.title} is part of {example.title}, so its labels would vouch for "
            "themselves. Scan it with your decisions instead."
        )
    return _reviewed(workspace, example, current_choices(workspace, example))
