"""What the server and its jobs do, over and over, until the process is killed."""

from itertools import count

from ncrt_core.io.export.options import ExportOptions
from ncrt_core.pipeline.config import Recipe
from ncrt_core.session.export.plan import Extras
from ncrt_core.session.export.writing import export
from ncrt_core.session.operations import apply_operations
from ncrt_core.session.scanner import scan_dataset
from ncrt_core.session.session import open_desk
from ncrt_core.workspace import column_cache
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.scans import ScanSettings
from ncrt_core.workspace.store import open_workspace
from tests.helpers import open_file, operation


def first_desk(folder):
    workspace = open_workspace(folder / "workspace")
    return open_desk(workspace, list_datasets(workspace)[-1])


def importing(folder, life, tell):
    column_cache.WORTH_KEEPING = 0
    header, *rows = (folder / "a.csv").read_text().splitlines(keepends=True)
    tell.send(None)
    for step in count():
        path = folder / f"{life}-{step}.csv"
        path.write_text("".join([header, *rows, rows[life], rows[step]]))
        tell.send(open_file(open_workspace(folder / "workspace"), path).id)


def scanning(folder, life, tell):
    desk = first_desk(folder)

    def progress(stage, share):
        # Saving takes a moment of the whole, and is where a kill could do harm.
        if stage == ("Saving" if life % 4 else "Reading the table"):
            tell.send(None)

    while True:
        settings = ScanSettings(Recipe(), desk.choices)
        tell.send(scan_dataset(desk.workspace, desk.dataset, settings, progress).id)


def deciding(folder, life, tell):
    desk = first_desk(folder)
    tell.send(None)
    for step in count():
        name = f"{life}-{step}"
        batch = [
            operation(desk, f"row {name}", key=str(step % 50), kind="relabel", label=name),
            operation(desk, f"group {name}", how="group", key=str(life % 3), note=name),
        ]
        for stored in apply_operations(desk.workspace, desk.analyst, batch).stored:
            tell.send(stored)


def exporting(folder, life, tell):
    desk = first_desk(folder)
    tell.send(None)
    for step in count():
        name = f"{life}-{step}" if life % 2 else "merged.csv"
        export(desk, folder / "out" / name, ExportOptions(merge=not life % 2), Extras())
        tell.send(name)
