"""Printing text that may have come from a file."""

import re
import sys
from collections.abc import Iterable, Sequence

from ncrt_core.os_names import readable

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _harmless(line: str, encoding: str | None) -> str:
    """A label must not be able to send the terminal an escape sequence."""
    shown = _CONTROL.sub(lambda match: repr(match[0])[1:-1], readable(line))
    return shown.encode(encoding or "utf-8", "backslashreplace").decode(encoding or "utf-8")


def say(line: str = "") -> None:
    print(_harmless(line, sys.stdout.encoding))


def tell(line: str) -> None:
    """For progress, notes and errors."""
    print(_harmless(line, sys.stderr.encoding), file=sys.stderr)


def say_table(rows: Iterable[Sequence[object]]) -> None:
    """Indented, with counts to the right and words to the left."""
    table = list(rows)
    texts = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row, cells in zip(table, texts, strict=True):
        padded = (
            text.rjust(width) if isinstance(cell, int) else text.ljust(width)
            for cell, text, width in zip(row, cells, widths, strict=True)
        )
        say("  " + "  ".join(padded).rstrip())
