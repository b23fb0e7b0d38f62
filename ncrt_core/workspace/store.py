"""The workspace folder and its SQLite database."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from ncrt_core.errors import InputError
from ncrt_core.identifiers import new_id
from ncrt_core.io.sources import WORKSPACE_DATABASE, WORKSPACE_FOLDERS

FORMAT_VERSION = 1
SCHEMA = Path(__file__).with_name("schema.sql")


@dataclass(frozen=True)
class Workspace:
    """Holds no absolute path to its own files, so it can be moved or copied."""

    folder: Path

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        path = self.folder / WORKSPACE_DATABASE
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which holds the write lock from its first read."""
        with self._connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self._connection() as database:
            return database.execute(sql, values).fetchall()

    def execute(self, sql: str, *values: object) -> None:
        with self.writing() as database:
            database.execute(sql, values)

    @property
    def identity(self) -> str:
        return self.query("SELECT id FROM workspace")[0]["id"]

    def source_path(self, checksum: str) -> Path:
        return self.folder / "sources" / checksum

    def scan_folder(self, scan: str) -> Path:
        return self.folder / "scans" / scan


def open_workspace(folder: Path | None = None) -> Workspace:
    """The workspace in `folder`, or in the user's data folder; made if there is none."""
    workspace = Workspace((folder or _usual_folder()).resolve())
    workspace.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):  # private before anyone can open it
        (workspace.folder / WORKSPACE_DATABASE).touch(mode=0o600, exist_ok=False)
    version = workspace.query("PRAGMA user_version")[0][0]
    if version > FORMAT_VERSION:
        raise InputError(
            f"The workspace {workspace.folder} has format {version}, and this ncrt reads up to "
            f"{FORMAT_VERSION}. Upgrade ncrt."
        )
    if version == 0:
        _create(workspace)
    for part in (WORKSPACE_DATABASE, *WORKSPACE_FOLDERS):
        _make_private(workspace.folder / part)
    return workspace


def _usual_folder() -> Path:
    try:
        return user_data_path("ncrt", appauthor=False)
    except RuntimeError as error:
        raise InputError(
            "This account has no home folder to keep a workspace in.",
            command="Name a folder with --workspace, or set HOME.",
            dashboard="Set HOME, and start the dashboard again.",
        ) from error


def _make_private(path: Path) -> None:
    """The folder around may be anyone's to read. SQLite's journals take the database's mode."""
    with suppress(OSError):  # it is read-only, or another account's
        if not path.exists():
            path.mkdir(mode=0o700)
        mode = stat.S_IMODE(path.stat().st_mode)
        shared_on_purpose = mode & stat.S_IWGRP
        path.chmod(mode & ~(0o007 if shared_on_purpose else 0o077))


def _create(workspace: Workspace) -> None:
    with workspace.writing() as database:
        if database.execute("PRAGMA user_version").fetchone()[0]:
            return  # another process got here first
        for statement in SCHEMA.read_text(encoding="utf-8").split(";\n"):
            database.execute(statement)
        database.execute("INSERT INTO workspace (id) VALUES (?)", (new_id(),))
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
