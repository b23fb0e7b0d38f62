"""Finding and changing the values in one line of JSON, in that line's own style."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ncrt_core.io.names import unique_names

_DECODER = json.JSONDecoder()
_KEY = re.compile(r'(\s*[{,]\s*)("(?:[^"\\]|\\.)*")(\s*:\s*)')
Keys = tuple[str, ...]  # from the outermost object inwards


class Member(NamedTuple):
    keys: Keys
    start: int  # of its value
    end: int
    value: Any


def find_member(text: str, column: str) -> Member | None:
    """The one that is read as this column."""
    values = (member for member in _members(text) if not isinstance(member.value, dict))
    return next((m for m in values if unique_names([".".join(m.keys)])[0] == column), None)


def keys_within(text: str, column: str) -> Keys:
    """A column's keys, nested as far as this line has objects for them."""
    if "." not in column:
        return (column,)
    objects = [member.keys for member in _members(text) if isinstance(member.value, dict)]
    fitting = (keys for keys in objects if column.startswith(".".join(keys) + "."))
    outer = max(fitting, key=len, default=())
    return (*outer, column[len(".".join(outer)) + 1 :] if outer else column)


def with_value(text: str, old: Member, value: Any) -> str:
    return text[: old.start] + _spelled(value, text, text[old.start : old.end]) + text[old.end :]


def with_member(text: str, keys: Keys, value: Any) -> str:
    """Added last in its object. Objects that the line lacks, or has as null, are made."""
    found = {member.keys: member for member in _members(text)} if len(keys) > 1 else {}
    depth, end = 0, text.rindex("}")
    while (outer := found.get(keys[: depth + 1])) and depth + 1 < len(keys):
        if outer.value is None:
            return with_value(text, outer, _nested(keys[depth + 1 :], value))
        if not isinstance(outer.value, dict):
            keys = (*keys[:depth], ".".join(keys[depth:]))
            break
        depth, end = depth + 1, outer.end - 1
    before = text[:end].rstrip()
    comma = "" if before.endswith("{") else _separators(text)[0]
    member = _spelled(_nested(keys[depth:], value), text)[1:-1]
    return before + comma + member + text[len(before) :]


def as_list(value: Any) -> list[Any] | None:
    """The list that a cell's text spells, if it does."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, RecursionError):
            return list(json.loads(value))
    return None


def _members(text: str, start: int = 0, outer: Keys = ()) -> Iterator[Member]:
    while key := _KEY.match(text, start):
        value, start = _DECODER.raw_decode(text, key.end())
        member = Member((*outer, json.loads(key[2])), key.end(), start, value)
        yield member
        if isinstance(value, dict):
            yield from _members(text, member.start, member.keys)


def _nested(keys: Keys, value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _separators(text: str) -> tuple[str, str]:
    """What stands between members, and after a key."""
    if not (first := _KEY.match(text)):
        return ",", ":"
    second = _KEY.match(text, _DECODER.raw_decode(text, first.end())[1])
    return second[1] if second else "," + first[3].partition(":")[2], first[3]


def _spelled(value: Any, line: str, old: str = "") -> str:
    separators = _separators(line) if isinstance(value, list | dict) else None
    text = json.dumps(value, ensure_ascii="\\u" in old, separators=separators, default=str)
    is_padded = old.startswith("[ ") and isinstance(value, list) and value
    return f"[ {text[1:-1]} ]" if is_padded else text
