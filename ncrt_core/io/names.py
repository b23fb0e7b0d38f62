"""Column names: making them unique, comparing them, and finding the one that was meant."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.limits import MAX_COLUMNS

UNNAMED = "Unnamed: "
_LISTED = 8
LABEL_WORDS = ("label", "class", "attack")


def unique_names(raw: Iterable[object]) -> list[str]:
    """Trimmed names; as in pandas, a second `x` is `x.1` and a missing one `Unnamed: 3`."""
    trimmed = [" ".join(str(name).replace("\ufeff", "").split()) for name in raw]
    written = set(trimmed)
    names: dict[str, None] = {}
    for place, name in enumerate(trimmed):
        unique = base = name or f"{UNNAMED}{place}"
        copy = 0
        while unique in names or (unique != name and unique in written):
            copy += 1
            unique = f"{base}.{copy}"
        names[unique] = None
    return list(names)


def words(name: str) -> list[str]:
    """`attack_cat`, `Attack Cat` and `AttackCat` all give attack, cat."""
    return re.findall(r"[^\W\d_]+|\d+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


@lru_cache(maxsize=MAX_COLUMNS)
def compact(name: str) -> str:
    return "".join(words(name))


def find_name(wanted: object, names: Sequence[str], *, where: str, kind: str = "column") -> str:
    """The name that `wanted` means, whatever its case and outer spaces."""
    if (found := _name_meant(wanted, names)) is not None:
        return found
    text, folded = _trimmed(wanted), {fold(name): name for name in reversed(names)}
    close = difflib.get_close_matches(fold(text), folded, n=1)
    fix = f'Did you mean "{folded[close[0]]}"?' if close else f"It has {in_quotes(names)}."
    raise InputError(f'{where} has no {kind} "{text}". {fix}')


def column_meant(wanted: object, columns: Sequence[str]) -> str | None:
    """By name, whatever its case and outer spaces; or by place, as "column 3"."""
    by_place = {f"column {place}": name for place, name in enumerate(columns, start=1)}
    return _name_meant(wanted, columns) or by_place.get(fold(_trimmed(wanted)))


def _name_meant(wanted: object, names: Sequence[str]) -> str | None:
    text = _trimmed(wanted)
    return text if text in names else next((n for n in names if fold(n) == fold(text)), None)


def _trimmed(wanted: object) -> str:
    return " ".join(str(wanted).split())


def find_column(wanted: object, columns: Sequence[str], *, where: str) -> str:
    """`columns` are all of a table's, in order."""
    return column_meant(wanted, columns) or find_name(wanted, columns, where=where)


def in_quotes(names: Sequence[object]) -> str:
    """Some names for a one-line message."""
    shown = ", ".join('"' + " ".join(str(name).split())[:60] + '"' for name in names[:_LISTED])
    return f"{shown} and {len(names) - _LISTED:,} more" if len(names) > _LISTED else shown or "none"


def holds_label_word(name: str) -> bool:
    return any(word in compact(name) for word in LABEL_WORDS)
