"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ncrt_core.errors import InputError


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """A temporary path that replaces `path` if the block succeeds, and vanishes if not."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(f"{path} cannot be written: it is not a file. Give a file's name.")
    temporary = target.with_name(f".{secrets.token_hex(8)}{target.suffix}")
    new_folders = [folder for folder in target.parents if not folder.exists()]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{path} cannot be written: {cause}. Choose another place.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
        with suppress(OSError):  # only empty folders go, so only after a failure
            for folder in new_folders:
                folder.rmdir()
