"""The error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message is one line: what is wrong, where, and what to do."""
