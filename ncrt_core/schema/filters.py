"""Conditions on a column: values, a range, address blocks or a time window."""

import ipaddress
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import msgspec
import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import is_numeric
from ncrt_core.io.names import find_column
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.numbers import Number, equal_to_any, read_number, within
from ncrt_core.schema.times import Times, during, read_times
from ncrt_core.wording import cell_text, listed

TRUTHS = ("true", "false")


class Filter(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A row passes if it meets every part that is given. Both ends of a range count."""

    column: str
    values: tuple[str | bool | Number, ...] = ()
    min: Number | None = None
    max: Number | None = None
    networks: tuple[str, ...] = ()
    start: str | None = None  # "2017-07-06 14:00", or "14:00" on any day
    end: str | None = None
    negate: bool = False  # just the other rows pass, those with an empty cell among them

    def __post_init__(self) -> None:
        # To Python, True equals 1, which would make two different filters equal.
        values = tuple(str(v).lower() if isinstance(v, bool) else v for v in self.values)
        msgspec.structs.force_setattr(self, "values", values)

    @property
    def words(self) -> str:
        parts, no = [], "not " * self.negate
        if self.values:
            shown = [cell_text(value, digits=None) or "empty" for value in self.values]
            parts.append(f"is {no}{'one of ' * (len(shown) > 1)}{listed(shown)}")
        if self.networks:
            parts.append(f"{no}in {listed(self.networks)}")
        parts.append(self._range_words(self.min, self.max, "below", "above"))
        parts.append(self._range_words(self.start, self.end, "before", "after"))
        said = (" or " if self.negate else " ").join(filter(None, parts))
        return f"{self.column} {said}" if said else self.column

    def _range_words(self, low: object, high: object, under: str, over: str) -> str:
        if not self.negate:
            words = ("from", "to")
        else:
            words = (under, over) if low is None or high is None else ("outside", "to")
        ends = zip(words, (low, high), strict=True)
        return " ".join(f"{w} {cell_text(end, digits=None)}" for w, end in ends if end is not None)


@lru_cache(maxsize=32)
def passing(data: LabelledTable, condition: Filter) -> BoolVector:
    name = find_column(condition.column, list(data.table.frame), where=data.table.name)
    column = data.table.frame[name]
    tests = []
    if condition.values:
        tests.append(_among(column, condition.values))
    if condition.min is not None or condition.max is not None:
        tests.append(_between(column, condition.min, condition.max))
    if condition.networks:
        tests.append(_in_networks(column, condition.networks))
    if condition.start is not None or condition.end is not None:
        tests.append(during(name, column_times(data, name), condition.start, condition.end))
    if not tests:
        raise InputError(f'The filter on "{name}" has no values, range, networks or times.')
    return np.logical_and.reduce(tests) != condition.negate


def passing_all(data: LabelledTable, conditions: Iterable[Filter]) -> BoolVector:
    rows = np.ones(len(data.held_out), dtype=bool)
    for condition in conditions:
        rows &= passing(data, condition)
    return rows


@lru_cache(maxsize=8)
def column_times(data: LabelledTable, name: str) -> Times | None:
    return read_times(data.table.frame[name])


def start_times(data: LabelledTable) -> Times | None:
    """None where the table has no start time, or its cells are no times."""
    name = data.fields.get("start")
    return column_times(data, name) if name else None


@lru_cache(maxsize=8)
def common_values(data: LabelledTable, name: str, most: int = 200) -> list[str]:
    values = data.table.frame[name].value_counts().index[:most].to_numpy()
    return list(dict.fromkeys(cell_text(value, digits=None) for value in values))


def holds_addresses(column: pd.Series) -> bool:
    return any(map(as_address, column.iloc[:: 1 + len(column) // 100]))


def _among(column: pd.Series, values: tuple[str | Number, ...]) -> BoolVector:
    if is_numeric(column):
        numbers = [read_number(value, column.name) for value in values if value != ""]
        return equal_to_any(column, numbers) | (column.isna().to_numpy() & ("" in values))
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    wanted = pd.Series([cell_text(value, digits=None) for value in values])
    return _comparable(pd.Series(distinct)).isin(_comparable(wanted)).to_numpy()[codes]


def _comparable(cells: pd.Series) -> pd.Series:
    """Without outer spaces. Case counts, except that every tool spells true its own way."""
    texts = cells.astype("string").fillna("").str.strip()
    lower = texts.str.lower()
    return lower.where(lower.isin(TRUTHS), texts)


def _between(column: pd.Series, low: Number | None, high: Number | None) -> BoolVector:
    if not is_numeric(column):
        raise InputError(f'Column "{column.name}" does not hold numbers, so it has no range.')
    ends = {"low": low, "high": high}
    given = {name: read_number(end, column.name) for name, end in ends.items() if end is not None}
    return within(column, **given)


def as_address(value: object) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(str(value).strip())
    return None


def _in_networks(column: pd.Series, blocks: tuple[str, ...]) -> BoolVector:
    try:
        networks = [ipaddress.ip_network(block.strip(), strict=False) for block in blocks]
    except ValueError as error:
        raise InputError(f"{error}. Write a block like 192.168.10.0/24.") from None
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    addresses = [as_address(value) for value in distinct]
    if not any(addresses):
        raise InputError(f'Column "{column.name}" holds no IP addresses.')
    inside = [address is not None and any(address in n for n in networks) for address in addresses]
    return np.array(inside)[codes]
