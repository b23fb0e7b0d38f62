"""Whether a stored scan describes a table as it is read now.

Options are compared by their effect, so naming the class that was guessed to be benign, or
holding out the same rows in other words, outdates no scan.
"""

import hashlib
from functools import lru_cache

import numpy as np

from ncrt_core.errors import InputError
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.opening import read_dataset
from ncrt_core.workspace.datasets import Dataset
from ncrt_core.workspace.scans import StoredScan, list_scans, load_result
from ncrt_core.workspace.store import Workspace


def fitting_scan(
    workspace: Workspace, dataset: Dataset, options: TableOptions
) -> StoredScan | None:
    """The latest scan that was made under these options."""
    scans = list_scans(workspace, dataset)
    return next((s for s in scans if not changes_since(workspace, dataset, s, options)), None)


def changes_since(
    workspace: Workspace, dataset: Dataset, scan: StoredScan, options: TableOptions
) -> list[str]:
    """The options that differ from the scan's own. If none does, the scan fits."""
    if scan.settings.options != options:
        then, now = (_effects(workspace, dataset, c) for c in (scan.settings.options, options))
        if changes := [option for option in now if then.get(option) != now[option]]:
            return changes
    # Another version of ncrt may have found other rows or classes in the same bytes.
    data = read_dataset(workspace, dataset, options)
    labels, found = data.labels, load_result(workspace, scan.id, data)
    same = (
        len(found.given) == len(labels.codes) and found.labels[: len(labels.names)] == labels.names
    )
    if same and dataset.noise:
        same = np.array_equal(found.given, data.families.classes_of(labels.codes))
    return [] if same else ["how the files are read"]


@lru_cache(maxsize=64)
def _effects(workspace: Workspace, dataset: Dataset, options: TableOptions) -> dict[str, object]:
    try:
        data = read_dataset(workspace, dataset, options)
    except InputError:  # such as a held-out member of a zip that has been renamed since
        return {}
    families = data.families
    return {
        "the held-out rows": hashlib.sha256(data.held_out.tobytes()).digest(),
        "the column roles": data.feature_names,
        "the grouping of labels": {
            label: families.names[family]
            for label, family in zip(data.labels.names, families.of_label, strict=True)
        },
        "the benign classes": data.benign_classes,
        "the second opinion": data.opinion_columns,
    }
