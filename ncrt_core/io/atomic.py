"""Writing a file whole or not at all."""

import errno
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
    temporary = _draft_of(target)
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
        cause = os.strerror(error.errno) if error.errno else error
        fix = "Free some space" if error.errno == errno.ENOSPC else "Choose another place"
        raise InputError(f"{path} cannot be written: {cause}. {fix}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
        with suppress(OSError):  # only empty folders go, so only after a failure
            for folder in new_folders:
                folder.rmdir()


def write_whole(path: Path, content: bytes) -> None:
    with atomic_write(path) as draft:
        draft.write_bytes(content)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Likewise for a folder of files, which must be new or empty."""
    target = Path(os.path.realpath(path))
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{path} is there already. Name a new or empty folder.")
    temporary = _draft_of(target)
    temporary.mkdir(parents=True)
    try:
        yield temporary
        # A writer that was killed and replaced leaves its draft behind.
        for draft in temporary.glob(".*"):
            draft.unlink()
        if target.exists():
            target.rmdir()
        temporary.rename(target)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def _draft_of(target: Path) -> Path:
    """Hidden, so that it is never taken for a table."""
    return target.with_name(f".{secrets.token_hex(8)}.{target.name[-64:]}")
