"""The errors that users are meant to read."""

import sqlite3


class InputError(ValueError):
    """Bad input. The message is one line: what is wrong, where, and what to do."""


# What can go wrong with no fault in the code; the CLI, the pages and the jobs all explain these.
EXPECTED_ERRORS = (InputError, OSError, MemoryError, sqlite3.DatabaseError)


def explain(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table."
    if isinstance(error, sqlite3.DatabaseError):
        return f"The workspace's database cannot be used: {error}."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return " ".join(str(error).splitlines())
