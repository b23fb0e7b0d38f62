"""The room that a dataset takes in the workspace, and giving it back."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ncrt_core.identifiers import to_json
from ncrt_core.workspace.datasets import Dataset, list_datasets
from ncrt_core.workspace.jobs import Job, cancel_job
from ncrt_core.workspace.options import forget_options
from ncrt_core.workspace.store import Workspace

_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Footprint:
    """What deleting a dataset removes. What another dataset also uses is `shared`, and stays."""

    paths: list[Path]
    scopes: list[str]
    bytes: int
    shared_bytes: int
    actions: int  # whose decisions go with it


def footprint(workspace: Workspace, dataset: Dataset) -> Footprint:
    others = [other for other in list_datasets(workspace) if other.id != dataset.id]
    used = {path for other in others for path in _paths(workspace, other)}
    own = _paths(workspace, dataset)
    paths = [path for path in own if path not in used]
    scopes = list(set(dataset.scopes).difference(*(other.scopes for other in others)))
    actions, logged = workspace.query(
        f"""SELECT count(DISTINCT action), total(length(rows)) FROM decisions
        WHERE scope {_AMONG} AND length(rows) > 0""",
        to_json(scopes),
    )[0]
    size = sum(map(_size, paths)) + int(logged)
    return Footprint(paths, scopes, size, sum(map(_size, used.intersection(own))), actions)


def delete_dataset(workspace: Workspace, dataset: Dataset) -> None:
    """The records go first: files that nothing names are harmless, and the reverse is not."""
    datasets = list_datasets(workspace)
    variants = [d for d in datasets if d.without_noise.id == dataset.without_noise.id]
    studied = dataset.without_noise.id if len(variants) == 1 else None
    subjects = """(SELECT ?1 UNION SELECT id FROM scans WHERE dataset = ?1
        UNION SELECT id FROM experiments WHERE dataset = ?2)"""
    for row in workspace.query(
        f"SELECT * FROM jobs WHERE subject IN {subjects}", dataset.id, studied
    ):
        cancel_job(workspace, Job(**row))
    with workspace.writing() as database:
        going = footprint(workspace, dataset)
        database.execute("PRAGMA secure_delete = ON")
        database.execute(f"DELETE FROM jobs WHERE subject IN {subjects}", (dataset.id, studied))
        for table in ("experiments", "outcomes"):
            database.execute(f"DELETE FROM {table} WHERE dataset = ?", (studied,))
        for table in ("scans", "spot_checks"):
            database.execute(f"DELETE FROM {table} WHERE dataset = ?", (dataset.id,))
        database.execute(f"DELETE FROM decisions WHERE scope {_AMONG}", (to_json(going.scopes),))
        database.execute(
            """DELETE FROM actions
            WHERE coalesce(target, number) NOT IN (SELECT action FROM decisions)"""
        )
        database.execute(
            f"""DELETE FROM choices
            WHERE EXISTS (SELECT 1 FROM json_each(files) WHERE value {_AMONG})""",
            (to_json([path.name for path in going.paths]),),
        )
        scopes = set(dataset.without_noise.scopes)
        if sum(set(other.without_noise.scopes) == scopes for other in datasets) == 1:
            # Or its label column would still be the one that these files open with.
            forget_options(database, dataset.files, dataset.label)
        database.execute("DELETE FROM datasets WHERE id = ?", (dataset.id,))
        database.execute("UPDATE workspace SET deletions = deletions + 1")
    for path in going.paths:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _paths(workspace: Workspace, dataset: Dataset) -> list[Path]:
    """By pattern, so that the drafts of a killed process are found too."""
    patterns = [f"sources/*{file.checksum}*" for file in dataset.files]
    patterns += [f"scans/*{dataset.id}", f"rules/*{dataset.id}*"]
    patterns += [f"columns/*{dataset.files_id}*"]
    return [path for pattern in patterns for path in workspace.folder.glob(pattern)]


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
