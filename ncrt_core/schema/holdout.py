"""Test splits: which rows are held out, and which look as if they should be."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold
from ncrt_core.io.names import compact, find_column, in_quotes, words
from ncrt_core.io.table import Part, Table
from ncrt_core.schema.options import Names, TableOptions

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
            column = find_column(column, list(table.frame.columns), where=table.name)
            rows |= _rows_with(table, column, value)
            columns.add(column)
        else:
            files = in_quotes([part.name for part in table.parts])
            raise InputError(
                f'{table.name} has no file "{text}" to hold out. '
                f"Give COLUMN=VALUE, or one of its files: {files}."
            )
    if rows.all():
        raise InputError(
            f"Holding out {in_quotes(wanted)} leaves no rows to learn from. Hold out fewer rows."
        )
    return Holdout(rows, frozenset(columns))


def with_holdout(table: Table, options: TableOptions, named: Names | None) -> TableOptions:
    """Holding out what is named or, for None, what names call a test split."""
    if named is None:
        return also_holding(table, options, suggest_holdout(table))
    return options.updated(holdout=named)


def also_holding(table: Table, options: TableOptions, parts: Sequence[str]) -> TableOptions:
    """For parts that nobody asked for: one that cannot be held out here is passed over."""
    for part in parts:
        holdout = tuple(dict.fromkeys([*options.holdout, part]))
        with suppress(InputError):
            if fold(options.label or "") not in map(fold, find_holdout(table, holdout).columns):
                options = replace(options, holdout=holdout)
    return options


def split_values(column: pd.Series) -> list[str]:
    """The values of a column that says only train, test and the like; otherwise none."""
    if pd.api.types.is_numeric_dtype(column) or not _SPLIT.fullmatch(compact(str(column.iloc[0]))):
        return []
    values = sorted(map(str, column.dropna().unique()))
    return values if all(_SPLIT.fullmatch(compact(value)) for value in values) else []


def suggest_holdout(table: Table, checksums: Collection[str] | None = None) -> tuple[str, ...]:
    """What names call a test split. With `checksums`, as if the table held only those files."""
    parts = [
        part
        for part in table.parts
        if checksums is None or table.sources[part.source].checksum in checksums
    ]
    suggested = files_named_test([(table.sources[part.source].path, part.name) for part in parts])
    for name, column in table.frame.items():
        if (values := split_values(column)) and checksums is not None:
            values = [str(value) for part in parts for value in column[part.rows].dropna().unique()]
        suggested += [f"{name}={value}" for value in _tests_among({v: v for v in values})]
    return tuple(suggested)


def files_named_test(files: Sequence[tuple[Path, str]]) -> list[str]:
    """The test files' names, from paths and names. Folders count too, but not those they share."""
    shared = len(Path(os.path.commonpath([path.parent for path, _ in files])).parts) if files else 0
    return _tests_among(
        {name: "/".join([*path.parent.parts[shared:], name]) for path, name in files}
    )


def _tests_among(texts: dict[str, str]) -> list[str]:
    """The keys whose text says test, provided that another's says train."""

    def side(text: str) -> str | None:
        # The last such word counts, as in train_test/test.csv.
        said = re.findall(r"\b(?:kdd)?(train|test)(?:ing)?(?:set|data)?\b", " ".join(words(text)))
        return said[-1] if said else None

    sides = {key: side(text) for key, text in texts.items()}
    return [key for key in texts if sides[key] == "test" and "train" in sides.values()]


def names_meant(text: str, names: Collection[str]) -> list[str]:
    """By the name shown; failing that by the file's own name, as when a path was typed."""
    if text in names:
        return [text]
    typed = PurePath(text).parts
    return [
        name
        for name in names
        for own in [PurePath(name).parts]
        if typed and own[-len(typed) :] == typed[-len(own) :]
    ]


def _parts_named(table: Table, text: str) -> list[Part]:
    exact = [p for p in table.parts if text in (p.name, p.entry, table.sources[p.source].name)]
    meant = names_meant(text, [part.name for part in table.parts])
    return exact or [part for part in table.parts if part.name in meant]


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
