"""Decisions that were made on a dataset's files, and yet do not apply to it."""

from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.names import in_quotes
from ncrt_core.review.history import REDO
from ncrt_core.workspace.datasets import Dataset, StoredFile, list_datasets
from ncrt_core.workspace.store import Workspace

if TYPE_CHECKING:
    from ncrt_core.session.session import Session

_BLOCK = 2**20


def changed_since_review(workspace: Workspace, dataset: Dataset) -> list[str]:
    """Files that were reviewed, and have since changed on disk."""
    decided = _decided_scopes(workspace)
    reviewed = {
        file
        for other in list_datasets(workspace)
        for file, scope in zip(other.files, other.scopes, strict=True)
        if scope in decided
    }
    sources = dataset.sources(workspace)
    return [
        file.name
        for file, source, scope in zip(dataset.files, sources, dataset.scopes, strict=True)
        if scope not in decided
        and any(
            file.replaces(old) or _has_grown_from(workspace, old, file, source.path)
            for old in reviewed
        )
    ]


def is_decided(workspace: Workspace, dataset: Dataset) -> bool:
    return not _decided_scopes(workspace).isdisjoint(dataset.scopes)


def other_decided_labels(workspace: Workspace, dataset: Dataset) -> list[str]:
    """Other label columns of these files on which there are decisions."""
    decided, own = _decided_scopes(workspace), {file.checksum for file in dataset.files}
    return sorted(
        {
            other.label
            for other in list_datasets(workspace)
            for file, scope in zip(other.files, other.scopes, strict=True)
            if scope in decided
            and file.checksum in own
            and other.noise == dataset.noise
            and fold(other.label) != fold(dataset.label)
        }
    )


def other_label_notes(workspace: Workspace, dataset: Dataset) -> list[str]:
    return [
        f'The decisions on the label column "{label}" do not apply here, where the label column '
        f'is "{dataset.label}". Choose "{label}" to get them back.'
        for label in other_decided_labels(workspace, dataset)
    ]


def unapplied_notes(workspace: Workspace, dataset: Dataset) -> list[str]:
    changed = [
        f"{name} has changed since it was reviewed, so those decisions do not apply here."
        for name in changed_since_review(workspace, dataset)
    ]
    return changed + other_label_notes(workspace, dataset)


def require_clear_label(session: "Session") -> None:
    """A caller that named no label column must not leave another one's decisions out unawares."""
    dataset = session.dataset
    if session.arguments.omits_label and (
        others := other_decided_labels(session.workspace, dataset)
    ):
        raise InputError(
            f'{dataset.title} was last opened with the label column "{dataset.label}", but has '
            f"decisions on {in_quotes(others)}.",
            command="Say which you mean with --label.",
        )


def _decided_scopes(workspace: Workspace) -> set[str]:
    """Those with a decision that has been neither undone nor withdrawn."""
    sql = """SELECT DISTINCT scope FROM decisions AS made WHERE length(rows) > 0 AND ?1 = coalesce((
        SELECT how FROM actions LEFT JOIN decisions AS named ON named.action = number
        WHERE target = made.action AND coalesce(named.scope, made.scope) = made.scope
        ORDER BY number DESC LIMIT 1
    ), ?1)"""
    return {row["scope"] for row in workspace.query(sql, REDO)}


def _has_grown_from(workspace: Workspace, old: StoredFile, new: StoredFile, path: Path) -> bool:
    """Finds a file that was uploaded or moved, whose place tells nothing."""
    return (
        old.checksum != new.checksum
        and PurePosixPath(old.name).name == PurePosixPath(new.name).name
        and _starts_with(path, workspace.source_path(old.checksum), new.checksum)
    )


@lru_cache(maxsize=256)
def _starts_with(path: Path, start: Path, _checksum: str) -> bool:
    with path.open("rb") as whole, start.open("rb") as part:
        return all(
            block == whole.read(len(block)) for block in iter(lambda: part.read(_BLOCK), b"")
        )
