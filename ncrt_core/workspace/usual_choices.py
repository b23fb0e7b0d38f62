"""How files are read unless the analyst says otherwise: as last time, with a new split held out."""

from ncrt_core.tables import Choices, Source, Table
from ncrt_core.tables.holdout import also_holding, suggest_holdout
from ncrt_core.workspace.choices import recall_choices, recall_files
from ncrt_core.workspace.datasets import list_datasets, stored_file
from ncrt_core.workspace.opening import parse_sources
from ncrt_core.workspace.store import Workspace


def usual_choices(
    workspace: Workspace, sources: tuple[Source, ...], label: str | None = None
) -> Choices:
    """A split is held out when first seen. One that was let in then stays in."""
    choices, known = (
        recall_choices(workspace, sources, label),
        recall_files(workspace, sources, label),
    )
    if len(known) == len(sources):
        return choices
    table = parse_sources(workspace, sources)
    seen = suggest_holdout(table, known)
    new = [part for part in suggest_holdout(table) if part not in seen]
    return also_holding(table, choices, [*new, *_held_before_change(workspace, table)])


def _held_before_change(workspace: Workspace, table: Table) -> list[str]:
    """What was held out before a file changed on disk, as it does when a row is appended."""
    files = [stored_file(workspace, source) for source in table.sources]
    for earlier in list_datasets(workspace):
        names = {old.name: new.name for old in earlier.files for new in files if new.replaces(old)}
        if names:
            held = recall_choices(workspace, earlier.files, earlier.label).holdout
            return [names.get(part, part) for part in held]
    return []
