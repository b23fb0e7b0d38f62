"""A set of rows in plain words."""

import ipaddress

import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.schema.filters import as_address, start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.times import Times
from ncrt_core.wording import cell_text, counted, short_number

MOST = 0.8
MAX_STRAYS = 5_000  # they travel to the browser and back
_AMOUNTS = (("packets_out", "packet", "no packets out"), ("payload_out", "byte", "no payload"))
_PLACES = (
    ("destination_port", "to port", "{} ports"),
    ("source", "from", "from {} hosts"),
    ("destination", "to", "to {} hosts"),
)


def describe(data: LabelledTable, rows: IntVector) -> list[str]:
    """Phrases such as "one packet out", "940 ports" and "all from 192.168.10.8"."""
    cells = {
        meaning: data.table.frame[name].iloc[rows]
        for meaning, *_ in (*_AMOUNTS, *_PLACES)
        if (name := data.fields.get(meaning))
    }
    phrases = [
        _amount(cells[meaning], noun, nothing)
        for meaning, noun, nothing in _AMOUNTS
        if meaning in cells and is_numeric(cells[meaning])
    ]
    phrases += [
        _places(cells[meaning], one, many) for meaning, one, many in _PLACES if meaning in cells
    ]
    if times := start_times(data):
        phrases.append(_period(times, rows))
    return [phrase for phrase in phrases if phrase]


def find_strays(data: LabelledTable, rows: IntVector) -> dict[str, list[int]]:
    """Where most rows share a host or a port, the few that do not: "not from 192.168.10.8"."""
    strays = {}
    for meaning, words in (
        ("source", "from"),
        ("destination", "to"),
        ("destination_port", "to port"),
    ):
        name = data.fields.get(meaning)
        if name and (column := data.table.frame[name].iloc[rows]).notna().any():
            usual = column.mode()[0]
            others = rows[~column.isin([usual]).to_numpy()]
            if 0 < len(others) <= min((1 - MOST) * len(rows), MAX_STRAYS):
                strays[f"not {words} {cell_text(usual)}"] = others.tolist()
    return strays


def _amount(column: pd.Series, noun: str, nothing: str) -> str:
    numbers = pd.Series(as_numbers(column)).dropna()
    if numbers.empty:
        return ""
    low, high = numbers.quantile([0.05, 0.95], interpolation="nearest")
    mostly = "" if numbers.between(low, high).all() else "mostly "
    if high == 0:
        return mostly + nothing
    if low == high == 1:
        return f"{mostly}one {noun} out"
    span = "–".join(dict.fromkeys((short_number(low), short_number(high))))
    return f"{mostly}{span} {noun}s out"


def _places(column: pd.Series, one: str, many: str) -> str:
    counts = column.value_counts()
    counts = counts[counts > 0]
    if counts.empty:
        return ""
    share = counts.iloc[0] / len(column)
    if share >= MOST:
        portion = "all" if share == 1 else f"{int(100 * share)}%"
        return f"{portion} {one} {cell_text(counts.index[0])}"
    if len(counts) == 2:
        return f"{one} {' or '.join(map(cell_text, counts.index))}"
    block = common_block(counts.index)
    return many.format(f"{len(counts):,}") + (f" in {block}" if block else "")


def common_block(values: pd.Index) -> str | None:
    """The /24 or /16 that holds all of these addresses, if there is one."""
    if not isinstance(as_address(values[0]), ipaddress.IPv4Address):
        return None
    for octets in (3, 2):
        prefix = ".".join(str(values[0]).split(".")[:octets])
        if values.astype(str).str.startswith(prefix + ".").all():
            return f"{prefix}{'.0' * (4 - octets)}/{8 * octets}"
    return None


def _period(times: Times, rows: IntVector) -> str:
    busiest = times.on_busiest_day(rows)
    if busiest.empty:
        return ""
    if len(busiest) < MOST * len(rows):
        days = times.values.iloc[rows].dt.normalize()
        span = f" from {days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}"
        return f"on {counted(days.nunique(), 'day')}" + span * times.dated
    first, last = busiest.min(), busiest.max()
    clock = "–".join(dict.fromkeys((f"{first:%H:%M}", f"{last:%H:%M}")))
    return "mostly " * (len(busiest) < len(rows)) + clock + f" on {first:%Y-%m-%d}" * times.dated
