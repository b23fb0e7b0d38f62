"""Remembering how the analyst wants some files read."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from ncrt_core.tables import Choices, Source
from ncrt_core.tables.cells import fold
from ncrt_core.workspace.datasets import StoredFile
from ncrt_core.workspace.store import Workspace, now, to_json

Files = Sequence[StoredFile | Source]


def by_checksum(choices: Choices, files: Files) -> Choices:
    """A held-out file is stored by its checksum, so that it stays held out when renamed."""
    return _rename_holdout(choices, {file.name: file.checksum for file in files})


def by_name(choices: Choices, files: Files) -> Choices:
    return _rename_holdout(choices, {file.checksum: file.name for file in files})


def _rename_holdout(choices: Choices, names: dict[str, str]) -> Choices:
    return replace(choices, holdout=tuple(names.get(part, part) for part in choices.holdout))


def remember_choices(workspace: Workspace, files: Files, choices: Choices) -> None:
    workspace.execute(
        "INSERT OR REPLACE INTO choices VALUES (?, ?, ?, ?)",
        to_json(sorted(file.checksum for file in files)),
        choices.label,
        to_json(by_checksum(choices, files)),
        now(),
    )


def recall_choices(workspace: Workspace, files: Files, label: str | None = None) -> Choices:
    """Those last made for the label column, or for any if none is named.

    Files opened together for the first time take the choices made for the most of them, so that
    adding one does not let a test split back in.
    """
    rows = workspace.query(
        """SELECT label, choices FROM choices WHERE NOT EXISTS (
            SELECT value FROM json_each(files) EXCEPT SELECT value FROM json_each(?)
        ) ORDER BY json_array_length(files) DESC, chosen DESC""",
        to_json([file.checksum for file in files]),
    )
    for row in rows:
        if label is None or fold(label) == fold(row["label"]):
            choices = by_name(msgspec.json.decode(row["choices"], type=Choices), files)
            return replace(choices, label=label or choices.label)
    return Choices(label)


def with_roles(choices: Choices, ignore: Sequence[str], use: Sequence[str]) -> Choices:
    """The latest word on a column replaces an earlier one."""
    said = {fold(name) for name in (*ignore, *use)}

    def merged(earlier: Sequence[str], latest: Sequence[str]) -> tuple[str, ...]:
        return (*(name for name in earlier if fold(name) not in said), *latest)

    return replace(choices, ignore=merged(choices.ignore, ignore), use=merged(choices.use, use))
