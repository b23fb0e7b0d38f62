"""Writing an export where it harms nothing. It needs no scan."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from ncrt_core.errors import InputError
from ncrt_core.io.export.outputs import (
    ExportOptions,
    check_name,
    export_paths,
    plan_outputs,
    refuse_sources,
)
from ncrt_core.io.export.writing import drafted_export
from ncrt_core.io.signatures import BINARY_FORMATS, is_table_name, table_suffix
from ncrt_core.io.sources import WORKSPACE_DATABASE, WORKSPACE_FOLDERS
from ncrt_core.schema.edits.patches import table_patch
from ncrt_core.session.bulk_actions import Batch, ConcurrentChange
from ncrt_core.session.export.plan import ExportPlan, in_named_order, plan_export
from ncrt_core.session.unapplied import changed_since_review, require_clear_label
from ncrt_core.wording import listed
from ncrt_core.workspace.datasets import find_dataset
from ncrt_core.workspace.store import Workspace

if TYPE_CHECKING:
    from ncrt_core.session.session import Session


def check_export(
    session: Session,
    dest: Path | str | None,
    options: ExportOptions,
    rules: Path | None = None,
) -> list[Path]:
    """Refuses one that would harm a file or leave decisions out, and gives the table's paths.

    `rules` can repeat the decisions on a changed file.
    """
    require_clear_label(session)
    tables = export_paths(session.without_noise.table, options, dest) if dest else []
    refuse_overwriting(session.workspace, tables, [*inputs_of(session), *filter(None, [rules])])
    changed = changed_since_review(session.workspace, session.dataset)
    if changed and not rules and not session.scans:
        raise InputError(
            f"{listed(changed)} has changed since it was reviewed, so those decisions cannot be "
            'applied. Export the reviewed version from the dashboard ("Opened before"), or scan '
            "this one."
        )
    return tables


def check_records(
    session: Session,
    tables: Sequence[Path],
    *,
    log: Path | None = None,
    report: Path | None = None,
    others: Sequence[Path] = (),
    rules: Path | None = None,
) -> None:
    """What is written beside the `tables` comes last, when it is too late to fail."""
    records = [*filter(None, [log, report]), *others]
    inputs = [*inputs_of(session), *filter(None, [rules])]
    refuse_overwriting(session.workspace, [*tables, *records], inputs)
    for path in records:
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        is_folder = path.is_dir() or any(
            path.resolve() in other.resolve().parents for other in (*tables, *records)
        )
        if is_folder or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{path} cannot be written. Name a file in a folder of yours.")
    if log:
        kind = BINARY_FORMATS.get(table_suffix(log.name), "csv")
        check_name(log, kind, "Name the change log .csv, .parquet or .xlsx.")
    if report:
        check_name(report, "html", "Name the report .html.")


def write_planned(plan: ExportPlan, dest: Path | str) -> list[Path]:
    with drafted(plan, dest) as paths:
        return paths


def drafted(plan: ExportPlan, dest: Path | str) -> AbstractContextManager[list[Path]]:
    source, edits, _ = in_named_order(plan.session, plan.edits, plan.options)
    return drafted_export(
        source.table,
        table_patch(source, edits, plan.layout),
        dest,
        plan.layout,
        inputs_of(plan.session),
    )


def inputs_of(session: Session) -> list[Path]:
    """What was named, the dataset's own files, and those that its scans learnt from."""
    learnt = {scan.settings.like for scan in session.scans}
    examples = [find_dataset(session.workspace, like) for like in learnt if like]
    origins = [path for one in (session.dataset, *examples) if one for path in one.origins]
    return [*session.arguments.paths, *origins]


def write_download(plan: ExportPlan, scratch: Path) -> Path:
    """The one file, or a zip of the several, written inside the empty folder `scratch`."""
    folder = scratch / "export"
    folder.mkdir()
    paths = write_planned(plan, folder)
    if _lone_file(plan.session, plan.layout):
        return paths[0]
    return Path(shutil.make_archive(str(folder), "zip", folder))


def download_name(session: Session, options: ExportOptions) -> str:
    """Never the source's own, which a browser might offer to overwrite."""
    if not (name := _lone_file(session, options)):
        return "corrected.zip"
    stem, dot, suffixes = PurePosixPath(name).name.partition(".")
    return f"{stem}-corrected{dot}{suffixes}"


def _lone_file(session: Session, options: ExportOptions) -> str | None:
    """The name of an export's only file, unless its folders are part of the table."""
    first, *others = plan_outputs(session.without_noise.table, options)
    return None if others or first.is_partition else first.name


def refuse_overwriting(
    workspace: Workspace, outputs: Sequence[Path], inputs: Sequence[Path]
) -> None:
    refuse_among_inputs(outputs, inputs)
    own = [workspace.folder / name for name in (*WORKSPACE_FOLDERS, WORKSPACE_DATABASE)]
    taken = set()
    for output in outputs:
        if any(map(output.resolve().is_relative_to, own)):
            raise InputError(f"{output} is part of the workspace. Choose another place.")
        if output.resolve() in taken:
            raise InputError(f"{output} is named for two outputs. Give each its own name.")
        taken.add(output.resolve())


def refuse_among_inputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """`inputs` are files, and folders of tables, to which no table may be added."""
    refuse_sources(outputs, inputs)
    folders = [path for path in map(Path.expanduser, inputs) if path.is_dir()]
    for output in outputs:
        if folder := next((f for f in folders if _would_be_read(output, f)), None):
            raise InputError(
                f"{output} lies inside {folder}/, so it would be read as part of that table next "
                "time. Write it outside that folder."
            )


def _would_be_read(output: Path, folder: Path) -> bool:
    """The output may be a link, and then it has two places."""
    root = folder.resolve()
    return any(
        place.is_relative_to(root) and is_table_name(place.relative_to(root).as_posix())
        for place in (output.resolve(), output.parent.resolve() / output.name)
    )


def record_and_export(
    batch: Batch, plan: ExportPlan, dest: Path | str
) -> tuple[Batch, ExportPlan, list[Path]]:
    """Nothing is recorded until the export is known to work, nor put in place until recorded.

    `plan` is of `batch.supposed`. Both come back as they turned out, with the files written.
    """
    with suppress(ConcurrentChange), drafted(plan, dest) as paths:
        batch.session.stored()
        batch = batch.record_or_replan()
        session = batch.session.caught_up()
        if session.decided.same_as(plan.session.decided):
            return batch, replace(plan, session=session), paths
        raise ConcurrentChange("Rows were decided meanwhile.")
    plan = plan_export(session, plan.options, plan.extras)
    return batch, plan, write_planned(plan, dest)
