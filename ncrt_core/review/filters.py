"""Conditions on a column: values, a range, address blocks or a time window."""

import ipaddress
import re
from contextlib import suppress
from datetime import time
from functools import lru_cache

import msgspec
import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.review.cells import as_numbers, cell_text, is_numeric, listed
from ncrt_core.review.times import Times, read_times
from ncrt_core.tables import LabelledTable
from ncrt_core.tables.names import find_name

CLOCK = re.compile(r"\d{1,2}:\d\d(:\d\d)?")


class Filter(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A row passes if it meets every part that is given. Both ends of a range count."""

    column: str
    values: tuple[str | int | float, ...] = ()
    min: float | None = None
    max: float | None = None
    networks: tuple[str, ...] = ()
    start: str | None = None  # "2017-07-06 14:00", or "14:00" on any day
    end: str | None = None

    @property
    def words(self) -> str:
        parts = []
        if self.values:
            shown = [cell_text(value) or "empty" for value in self.values]
            parts.append(("is " if len(shown) == 1 else "is one of ") + listed(shown))
        if self.networks:
            parts.append(f"in {listed(self.networks)}")
        for low, high in ((self.min, self.max), (self.start, self.end)):
            ends = [(word, end) for word, end in (("from", low), ("to", high)) if end is not None]
            parts += [f"{word} {cell_text(end)}" for word, end in ends]
        return " ".join([self.column, *parts])


@lru_cache(maxsize=32)
def passing(data: LabelledTable, condition: Filter) -> BoolVector:
    name = find_name(condition.column, list(data.table.frame), where=data.table.name)
    column = data.table.frame[name]
    tests = []
    if condition.values:
        tests.append(_among(column, condition.values))
    if condition.min is not None or condition.max is not None:
        tests.append(_between(column, condition.min, condition.max))
    if condition.networks:
        tests.append(_in_networks(column, condition.networks))
    if condition.start is not None or condition.end is not None:
        tests.append(_during(name, column_times(data, name), condition.start, condition.end))
    if not tests:
        raise InputError(f'The filter on "{name}" has no values, range, networks or times.')
    return np.logical_and.reduce(tests)


@lru_cache(maxsize=8)
def column_times(data: LabelledTable, name: str) -> Times | None:
    return read_times(data.table.frame[name])


@lru_cache(maxsize=8)
def common_values(data: LabelledTable, name: str, most: int = 200) -> list[str]:
    values = data.table.frame[name].value_counts().index[:most]
    return list(dict.fromkeys(cell_text(value, digits=None) for value in values))


def holds_addresses(column: pd.Series) -> bool:
    return any(map(as_address, column.iloc[:: 1 + len(column) // 100]))


def _among(column: pd.Series, values: tuple[str | int | float, ...]) -> BoolVector:
    if is_numeric(column):
        try:
            numbers = [np.nan if value == "" else float(value) for value in values]
        except ValueError as error:
            raise InputError(f'Column "{column.name}" holds numbers: {error}.') from None
        return pd.Series(as_numbers(column)).isin(numbers).to_numpy()
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    texts = pd.Series(distinct).astype("string").fillna("").str.strip()
    return texts.isin([cell_text(value).strip() for value in values]).to_numpy()[codes]


def _between(column: pd.Series, low: float | None, high: float | None) -> BoolVector:
    if not is_numeric(column):
        raise InputError(f'Column "{column.name}" does not hold numbers, so it has no range.')
    numbers = as_numbers(column)
    return (numbers >= (-np.inf if low is None else low)) & (
        numbers <= (np.inf if high is None else high)
    )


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


def _during(name: str, times: Times | None, start: str | None, end: str | None) -> BoolVector:
    if times is None:
        raise InputError(f'Column "{name}" does not hold times.')
    ends = [text.strip() for text in (start, end) if text is not None]
    clocks = [bool(CLOCK.fullmatch(text)) for text in ends]
    if any(clocks) != all(clocks):
        raise InputError("Give a date at both ends of a time window, or at neither.")
    if not all(clocks) and not times.dated:
        raise InputError(
            f'Day and month cannot be told apart in "{name}". Give times of day, like 14:00.'
        )
    values = times.values - times.values.dt.normalize() if all(clocks) else times.values
    always = values.notna().to_numpy()
    after = always if start is None else (values >= _span(start.strip())[0]).to_numpy()
    before = always if end is None else (values <= _span(end.strip())[1]).to_numpy()
    if len(ends) == 2 and all(clocks) and _span(ends[0]) > _span(ends[1]):
        return after | before  # the window runs past midnight
    return after & before


def _span(text: str) -> tuple[pd.Timestamp, pd.Timestamp] | tuple[pd.Timedelta, pd.Timedelta]:
    """The first and last instant meant: "14:45" lasts a minute, and a date a day."""
    try:
        if CLOCK.fullmatch(text):
            clock = time.fromisoformat(text.zfill(5 if text.count(":") == 1 else 8))
            first, last = _span(f"2000-01-01 {clock.isoformat()[: 2 + 3 * text.count(':')]}")
            midnight = pd.Timestamp("2000-01-01")
            return first - midnight, last - midnight
        pd.to_datetime(text, format="ISO8601")  # a Period alone would guess at 4/7/2017
        period = pd.Period(text)
        return period.start_time, period.end_time
    except ValueError:
        raise InputError(f'"{text}" is not a time like 2017-07-06 14:00 or 14:00.') from None
