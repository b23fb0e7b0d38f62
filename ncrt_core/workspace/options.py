"""Remembering how the analyst wants some files read."""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from ncrt_core.identifiers import now, to_json
from ncrt_core.io.cells import fold
from ncrt_core.io.table import Source
from ncrt_core.schema.options import Choices
from ncrt_core.workspace.datasets import StoredFile
from ncrt_core.workspace.store import Workspace

Files = Sequence[StoredFile | Source]


def by_checksum(choices: Choices, files: Files) -> Choices:
    """A held-out file is stored by its checksum, so that it stays held out when renamed."""
    return _rename_holdout(choices, {file.name: file.checksum for file in files})


def by_name(choices: Choices, files: Files) -> Choices:
    return _rename_holdout(choices, {file.checksum: file.name for file in files})


def _rename_holdout(choices: Choices, names: dict[str, str]) -> Choices:
    return replace(choices, holdout=tuple(names.get(part, part) for part in choices.holdout))


def remember_choices(workspace: Workspace, files: Files, choices: Choices) -> None:
    stored = msgspec.to_builtins(by_checksum(choices, files))
    stored["strict"] = holdout_is_strict(workspace, files, choices)
    workspace.execute(
        "INSERT OR REPLACE INTO choices VALUES (?, ?, ?, ?)",
        *(_key(files), choices.label, to_json(stored), now()),
    )


def forget_choices(database: sqlite3.Connection, files: Files, label: str) -> None:
    database.execute("DELETE FROM choices WHERE files = ? AND label = ?", (_key(files), label))


def holdout_is_strict(workspace: Workspace, files: Files, choices: Choices) -> bool:
    """Whether earlier bulk actions spare the held-out rows, and a merged export marks them.

    Not under a hold-out that version 0.1.0 stored, until it is changed, so that its export
    stays as it was.
    """
    sql = "SELECT choices FROM choices WHERE files = ? AND label = ?"
    rows = workspace.query(sql, _key(files), choices.label)
    if not rows:
        return True
    stored = msgspec.json.decode(rows[0]["choices"])
    held = set(by_checksum(choices, files).holdout)
    return bool(stored.get("strict")) or set(stored["holdout"]) != held


def _key(files: Files) -> str:
    return to_json(sorted(file.checksum for file in files))


def recall_choices(workspace: Workspace, files: Files, label: str | None = None) -> Choices:
    """Those last made for the label column, or for any if none is named.

    Files opened together for the first time take the choices made for the most of them, so that
    adding one does not let a test split back in.
    """
    row = _closest(workspace, files, label)
    if row is None:
        return Choices(label)
    choices = by_name(msgspec.json.decode(row["choices"], type=Choices), files)
    if label is None or fold(label) == fold(row["label"]):
        return replace(choices, label=label or choices.label)
    return Choices(label, holdout=choices.holdout)  # a split is one whatever the label column


def recall_files(workspace: Workspace, files: Files, label: str | None = None) -> list[str]:
    """The checksums of those among the files that the recalled choices were made for."""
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


def with_roles(choices: Choices, ignore: Sequence[str], use: Sequence[str]) -> Choices:
    """The latest word on a column replaces an earlier one."""
    said = {fold(name) for name in (*ignore, *use)}

    def merged(earlier: Sequence[str], latest: Sequence[str]) -> tuple[str, ...]:
        return (*(name for name in earlier if fold(name) not in said), *latest)

    return replace(choices, ignore=merged(choices.ignore, ignore), use=merged(choices.use, use))
