"""Writing an export where it harms nothing. It needs no scan."""

import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath

from ncrt_core.errors import InputError
from ncrt_core.io.export.options import ExportOptions
from ncrt_core.io.export.outputs import export_names, refuse_sources
from ncrt_core.io.export.writing import Exported, drafted_export
from ncrt_core.io.signatures import is_table_name
from ncrt_core.io.sources import WORKSPACE_DATABASE, WORKSPACE_FOLDERS
from ncrt_core.session.export.file_order import in_named_order
from ncrt_core.session.export.plan import ExportPlan, Extras, plan_export
from ncrt_core.session.session import Desk
from ncrt_core.workspace.datasets import Dataset, find_dataset
from ncrt_core.workspace.scans import list_scans
from ncrt_core.workspace.store import Workspace


def export(desk: Desk, dest: Path | str, options: ExportOptions, extras: Extras) -> Exported:
    return write_planned(plan_export(desk, options, extras), dest)


def write_planned(plan: ExportPlan, dest: Path | str) -> Exported:
    with drafted(plan, dest) as exported:
        return exported


def drafted(plan: ExportPlan, dest: Path | str) -> AbstractContextManager[Exported]:
    source, edits, _ = in_named_order(plan.desk, plan.edits, plan.extras.order)
    protected = protected_files(plan.desk.workspace, plan.desk.dataset)
    return drafted_export(source, edits, dest, plan.layout, protected)


def protected_files(workspace: Workspace, dataset: Dataset) -> list[Path]:
    """The dataset's own, and those of the tables that its scans learnt from."""
    learnt = {scan.settings.like for scan in list_scans(workspace, dataset)}
    teachers = [find_dataset(workspace, like) for like in learnt if like]
    return [path for one in (dataset, *teachers) if one for path in one.origins]


def write_download(plan: ExportPlan, scratch: Path) -> Path:
    """The one file, or a zip of the several, written inside the empty folder `scratch`."""
    folder = scratch / "export"
    folder.mkdir()
    paths = write_planned(plan, folder).paths
    return paths[0] if len(paths) == 1 else Path(shutil.make_archive(str(folder), "zip", folder))


def download_name(desk: Desk, options: ExportOptions) -> str:
    """Never the source's own, which a browser might offer to overwrite."""
    names = export_names(desk.unspoiled, options)
    if len(names) > 1:
        return "corrected.zip"
    stem, dot, suffixes = PurePosixPath(names[0]).name.partition(".")
    return f"{stem}-corrected{dot}{suffixes}"


def refuse_overwriting(
    workspace: Workspace, outputs: Sequence[Path], inputs: Sequence[Path]
) -> None:
    """`inputs` are files, and folders of tables, to which no table may be added."""
    refuse_sources(outputs, inputs)
    own = [workspace.folder / name for name in (*WORKSPACE_FOLDERS, WORKSPACE_DATABASE)]
    folders, taken = [path for path in map(Path.expanduser, inputs) if path.is_dir()], set()
    for output in outputs:
        if any(map(output.resolve().is_relative_to, own)):
            raise InputError(f"{output} is part of the workspace. Choose another place.")
        if folder := next((f for f in folders if _would_be_read(output, f)), None):
            raise InputError(
                f"{output} lies inside {folder}/, so it would be read as part of that table next "
                "time. Write it outside that folder."
            )
        if output.resolve() in taken:
            raise InputError(f"{output} is named for two outputs. Give each its own name.")
        taken.add(output.resolve())


def _would_be_read(output: Path, folder: Path) -> bool:
    """The output may be a link, and then it has two places."""
    root = folder.resolve()
    return any(
        place.is_relative_to(root) and is_table_name(place.relative_to(root).as_posix())
        for place in (output.resolve(), output.parent.resolve() / output.name)
    )
