"""What the server and its jobs do, over and over, until the process is killed."""

from itertools import count

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.session.operations import apply_operations
from ncrt_core.session.session import open_session
from ncrt_core.workspace import column_cache
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.store import open_workspace
from tests.helpers import export, open_file, operation


def first_session(folder):
    workspace = open_workspace(folder / "workspace")
    return open_session(workspace, list_datasets(workspace)[-1])


def importing(folder, life, tell):
    column_cache.WORTH_KEEPING = 0
    header, *rows = (folder / "a.csv").read_text().splitlines(keepends=True)
    tell.send(None)
    for step in count():
        path = folder / f"{life}-{step}.csv"
        path.write_text("".join([header, *rows, rows[life], rows[step]]))
        tell.send(open_file(open_workspace(folder / "workspace"), path).id)


def scanning(folder, life, tell):
    session = first_session(folder)

    def progress(stage, share):
        # Saving takes a moment of the whole, and is where a kill could do harm.
        if stage == ("Saving" if life % 4 else "Choosing the rows to learn from"):
            tell.send(None)

    while True:
        tell.send(session.run_scan(progress=progress).scan.id)


def deciding(folder, life, tell):
    session = first_session(folder)
    tell.send(None)
    for step in count():
        name = f"{life}-{step}"
        batch = [
            operation(session, f"row {name}", key=str(step % 50), kind="relabel", label=name),
            operation(session, f"group {name}", how="group", key=str(life % 3), note=name),
        ]
        for stored in apply_operations(session.workspace, session.analyst, batch).stored:
            tell.send(stored)


def exporting(folder, life, tell):
    session = first_session(folder)
    tell.send(None)
    for step in count():
        name = f"{life}-{step}" if life % 2 else "merged.csv"
        export(session, folder / "out" / name, ExportOptions(merge=not life % 2))
        tell.send(name)
