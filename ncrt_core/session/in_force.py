"""The decisions that apply to a dataset. Bulk actions do not, where their rows are held out."""

from dataclasses import replace
from functools import lru_cache

from ncrt_core.review.decisions import Decided, apply_decisions
from ncrt_core.review.history import History
from ncrt_core.schema.holdout import names_meant
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.opening import current_options
from ncrt_core.workspace.action_log import actions_made_on, read_history
from ncrt_core.workspace.datasets import Dataset, list_datasets
from ncrt_core.workspace.options import holdout_is_strict
from ncrt_core.workspace.store import Workspace


def decisions_in_force(
    workspace: Workspace, dataset: Dataset, options: TableOptions, data: LabelledTable
) -> tuple[History, Decided]:
    log = read_history(workspace, dataset, data.table.places)
    skips = bool(data.held_out.any()) and holdout_is_strict(workspace, dataset.files, options)
    held_elsewhere = frozenset(
        number
        for larger in list_datasets(workspace)
        if _holds_out(workspace, larger, dataset)
        for number in actions_made_on(workspace, larger, dataset)
    )
    return _applied(data, log, skips, held_elsewhere)


def _holds_out(workspace: Workspace, larger: Dataset, dataset: Dataset) -> bool:
    """Test files that are opened alone cannot be held out, but they are still a test split."""
    if not set(dataset.scopes) < set(larger.scopes):
        return False
    options = current_options(workspace, larger)
    checksums = {file.name: file.checksum for file in larger.files}
    held = {checksums[name] for part in options.holdout for name in names_meant(part, checksums)}
    all_held = all(file.checksum in held for file in dataset.files)
    return all_held and holdout_is_strict(workspace, larger.files, options)


@lru_cache(maxsize=4)
def _applied(
    data: LabelledTable, log: History, skips: bool, held_elsewhere: frozenset[int]
) -> tuple[History, Decided]:
    held_out = data.held_out if skips else None
    history = replace(log, held_out=held_out, held_elsewhere=held_elsewhere)
    return history, apply_decisions(data.labels, history.in_force())
