"""File names that are not UTF-8. Python holds their bytes as surrogates, which cannot be stored."""

import os
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes

_RAW_BYTE = re.compile("[\udc80-\udcff]")


def readable(text: str) -> str:
    """Such a byte is written as in a web address: caf%E9.csv."""
    return _RAW_BYTE.sub(lambda byte: f"%{ord(byte[0]) - 0xDC00:X}", text)


def path_as_text(path: Path) -> str:
    """An absolute path, in a form that `path_from_text` reads back exactly."""
    return path.as_uri() if _RAW_BYTE.search(str(path)) else str(path)


def path_from_text(text: str) -> Path:
    if text.startswith("file://"):
        return Path(os.fsdecode(unquote_to_bytes(text.removeprefix("file://"))))
    return Path(text)
