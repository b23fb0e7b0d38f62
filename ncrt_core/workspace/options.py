"""Remembering how the analyst wants some files read."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from ncrt_core.identifiers import now, to_json
from ncrt_core.io.cells import fold
from ncrt_core.io.table import Source
from ncrt_core.schema.options import TableOptions
from ncrt_core.workspace.datasets import StoredFile, list_datasets
from ncrt_core.workspace.store import Workspace

Files = Sequence[StoredFile | Source]


def by_checksum(options: TableOptions, files: Files) -> TableOptions:
    """A held-out file is stored by its checksum, so that it stays held out when renamed."""
    return _rename_holdout(options, {file.name: file.checksum for file in files})


def by_name(options: TableOptions, files: Files) -> TableOptions:
    return _rename_holdout(options, {file.checksum: file.name for file in files})


def _rename_holdout(options: TableOptions, names: dict[str, str]) -> TableOptions:
    return replace(options, holdout=tuple(names.get(part, part) for part in options.holdout))


def remember_options(workspace: Workspace, files: Files, options: TableOptions) -> None:
    stored = msgspec.to_builtins(by_checksum(options, files))
    stored["strict"] = holdout_is_strict(workspace, files, options)
    workspace.execute(
        "INSERT OR REPLACE INTO choices VALUES (?, ?, ?, ?)",
        *(_key(files), options.label, to_json(stored), now()),
    )


def forget_options(database: sqlite3.Connection, files: Files, label: str) -> None:
    database.execute("DELETE FROM choices WHERE files = ? AND label = ?", (_key(files), label))


def holdout_is_strict(workspace: Workspace, files: Files, options: TableOptions) -> bool:
    """Whether earlier bulk actions skip the held-out rows, and a merged export marks them.

    Not under a hold-out that version 0.1.0 stored, until it is changed, so that its export
    stays as it was.
    """
    sql = "SELECT choices FROM choices WHERE files = ? AND label = ?"
    rows = workspace.query(sql, _key(files), options.label)
    if not rows:
        return True
    stored = msgspec.json.decode(rows[0]["choices"])
    held = set(by_checksum(options, files).holdout)
    return bool(stored.get("strict")) or set(stored["holdout"]) != held


def _key(files: Files) -> str:
    return to_json(sorted(file.checksum for file in files))


def recall_options(workspace: Workspace, files: Files, label: str | None = None) -> TableOptions:
    """Those last made for the label column, or for any if none is named.

    Files opened together for the first time take the options made for the most of them, so that
    adding one does not let a test split back in.
    """
    row = _closest(workspace, files, label)
    if row is None:  # version 0.1.0 stored an experiment's dataset without options
        stored = (d.label for d in list_datasets(workspace) if _key(d.files) == _key(files))
        return TableOptions(label or next(stored, None))
    options = by_name(msgspec.json.decode(row["choices"], type=TableOptions), files)
    if label is None or fold(label) == fold(row["label"]):
        return replace(options, label=label or options.label)
    return TableOptions(label, holdout=options.holdout)  # a split is one whatever the label column


def recall_files(workspace: Workspace, files: Files, label: str | None = None) -> list[str]:
    """The checksums of those among the files that the recalled options were made for."""
    row = _closest(workspace, files, label)
    return msgspec.json.decode(row["files"]) if row else []


def _closest(workspace: Workspace, files: Files, label: str | None) -> sqlite3.Row | None:
    rows = workspace.query(
        """SELECT * FROM choices WHERE NOT EXISTS (
            SELECT value FROM json_each(files) EXCEPT SELECT value FROM json_each(?)
        ) ORDER BY json_array_length(files) DESC, chosen DESC""",
        _key(files),
    )
    own = [row for row in rows if label and fold(label) == fold(row["label"])]
    return next(iter(own or rows), None)
