"""Test splits: which rows are held out, and which look as if they should be."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.tables.cells import fold
from ncrt_core.tables.model import Part, Table
from ncrt_core.tables.names import compact, find_name, in_quotes, words

_TRAIN, _TEST = "train(ing)?(set)?", "test(ing)?(set)?"
_SPLIT = re.compile(f"{_TRAIN}|{_TEST}|val(id(ation)?)?|dev|eval|holdout")


@dataclass(frozen=True, eq=False)
class Holdout:
    rows: BoolVector
    columns: frozenset[str]  # those that say which rows


def find_holdout(table: Table, wanted: Sequence[str]) -> Holdout:
    rows, columns = np.zeros(len(table.frame), dtype=bool), set()
    for text in wanted:
        if parts := _parts_named(table, text):
            for part in parts:
                rows[part.rows] = True
        elif "=" in text:
            column, _, value = text.partition("=")
            column = find_name(column, list(table.frame.columns), where=table.name)
            rows |= _rows_with(table, column, value)
            columns.add(column)
        else:
            files = in_quotes([part.name for part in table.parts]) or "none"
            raise InputError(
                f'{table.name} has no file "{text}" to hold out. '
                f"Give COLUMN=VALUE, or one of its files: {files}."
            )
    if rows.all():
        raise InputError(
            f"Holding out {in_quotes(wanted)} leaves no rows to learn from. Hold out fewer rows."
        )
    return Holdout(rows, frozenset(columns))


def split_values(column: pd.Series) -> list[str]:
    """The values of a column that says only train, test and the like; otherwise none."""
    if pd.api.types.is_numeric_dtype(column) or not _SPLIT.fullmatch(compact(str(column.iloc[0]))):
        return []
    values = sorted(map(str, column.dropna().unique()))
    return values if all(_SPLIT.fullmatch(compact(value)) for value in values) else []


def suggest_holdout(table: Table) -> tuple[str, ...]:
    suggested = _tests_among([part.name for part in table.parts])
    for name, column in table.frame.items():
        suggested += [f"{name}={value}" for value in _tests_among(split_values(column))]
    return tuple(suggested)


def _tests_among(names: list[str]) -> list[str]:
    def side(name: str) -> str | None:
        # The last such word counts, as in train_test/test.csv.
        said = re.findall(r"\b(?:kdd)?(train|test)(?:ing)?(?:set|data)?\b", " ".join(words(name)))
        return said[-1] if said else None

    sides = [side(name) for name in names]
    return [n for n, s in zip(names, sides, strict=True) if s == "test" and "train" in sides]


def _parts_named(table: Table, text: str) -> list[Part]:
    """By the name shown; failing that by the file's own name, as when a path was typed."""
    exact = [p for p in table.parts if text in (p.name, p.entry, table.sources[p.source].name)]
    typed = PurePath(text).parts
    return exact or [
        part
        for part in table.parts
        for own in [PurePath(part.name).parts]
        if typed and own[-len(typed) :] == typed[-len(own) :]
    ]


def _rows_with(table: Table, column: str, value: str) -> BoolVector:
    cells, uniques = pd.factorize(table.frame[column])
    matches = np.array([fold(unique) == fold(value) for unique in uniques], dtype=bool)
    with suppress(ValueError):
        matches |= np.array([unique == float(value) for unique in uniques], dtype=bool)
    if not matches.any():
        raise InputError(
            f'{table.name} has no row where "{column}" is "{value}". It has {in_quotes(uniques)}.'
        )
    return np.isin(cells, np.flatnonzero(matches))
