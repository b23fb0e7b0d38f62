"""`known_columns.toml`, read and checked."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal

import msgspec

Unit = Literal["s", "ms", "us", "ns"]
Pairs = tuple[tuple[str, str], ...]


class Field(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    names: str
    values: str = ""  # a kind of values that shows the field under any name
    reverse: str = ""
    context: str = ""  # why it is no evidence
    numeric: bool = False


class Tool(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    known_by: tuple[str, ...]
    spelled: str = ""  # a column that it must have, letter for letter
    fields: dict[str, tuple[str, ...]] = {}
    duration_unit: Unit | None = None
    payload_if_zero: bool = False  # its byte counts may be either, which the values then show
    benign: str | None = None  # its code for that, if every other label is among `attacks`
    attacks: tuple[str, ...] = ()
    row: str = ""
    columns: str = ""
    optional_last: dict[str, str] = {}  # its name, and a pattern for those that people give it

    def header_for(self, row: Sequence[str]) -> tuple[str, ...] | None:
        """Its column names, if this is a row of its files."""
        line = ",".join(cell.replace(",", ".") for cell in row).lower()
        if self.row and pattern(self.row).match(line):
            usual = tuple(self.columns.split())
            for names in ((*usual, *self.optional_last), usual):
                if len(row) >= len(names) and not any(row[len(names) :]):
                    return names
        return None


class _Directions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    words: Pairs
    other_words: Pairs
    prefixes: Pairs


class _Labels(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    plain_name: str
    says_label: str
    likely_name: str
    possible_name: str
    attack_flag: str
    benign: str
    benign_codes: str
    attack: str
    unset: frozenset[str]


class _KnownColumns(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    directions: _Directions
    parts: dict[str, str]
    fields: dict[str, Field]
    tools: tuple[Tool, ...]
    context: dict[str, str]
    words: dict[str, str]
    labels: _Labels
    values: dict[str, str]


KNOWN = msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=_KnownColumns)


@cache
def pattern(text: str) -> re.Pattern[str]:
    """One of the file's patterns, with its parts filled in and its lines joined."""
    return re.compile(Template("".join(map(str.strip, text.splitlines()))).substitute(KNOWN.parts))
