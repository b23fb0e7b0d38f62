"""The errors that users are meant to read."""

import sqlite3

from ncrt_core.os_names import readable


class InputError(ValueError):
    """Bad input. The message is one line: what is wrong, where, and what to do.

    Advice that names a flag goes in `command`, and the dashboard shows `dashboard` in its place.
    """

    def __init__(self, message: str, *, command: str = "", dashboard: str = "") -> None:
        super().__init__(f"{message} {command}".strip())
        self.in_dashboard = f"{message} {dashboard}".strip()


# What can go wrong with no fault in the code; the CLI, the pages and the jobs all explain these.
EXPECTED_ERRORS = (InputError, OSError, MemoryError, sqlite3.DatabaseError)

_DATABASE_FAULTS = {
    sqlite3.SQLITE_FULL: "The workspace's disk is full: nothing more was stored. Free some space.",
    sqlite3.SQLITE_READONLY: (
        "The workspace is read-only, so nothing was stored. Make its folder writable, or work in "
        "a copy of it."
    ),
    sqlite3.SQLITE_CANTOPEN: (
        "The workspace's database cannot be opened. Check that its folder is writable, and that "
        "its disk is not full."
    ),
}


def explain(error: BaseException, *, command_line: bool = False) -> str:
    """One line for the dashboard, or for a terminal."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table."
    if isinstance(error, sqlite3.DatabaseError):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # without its extended part
        return _DATABASE_FAULTS.get(code, f"The workspace's database cannot be used: {error}.")
    if isinstance(error, OSError) and error.strerror:
        return readable(f"{error.filename}: " * bool(error.filename) + f"{error.strerror}.")
    text = error.in_dashboard if isinstance(error, InputError) and not command_line else str(error)
    return readable(" ".join(text.splitlines()))
