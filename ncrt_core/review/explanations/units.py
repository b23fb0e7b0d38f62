"""What a column's numbers measure, and how they are written: 1.2 kB, 5.3 s, 12k."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.io.names import words
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import cell_text

DIGITS = 3
SAMPLE = 5_000
PROTOCOLS = {1: "ICMP", 2: "IGMP", 6: "TCP", 17: "UDP", 47: "GRE", 50: "ESP", 58: "ICMPv6"}
PROTOCOLS |= {89: "OSPF", 132: "SCTP"}


@dataclass(frozen=True)
class Unit:
    steps: tuple[tuple[float, str], ...] = ()  # rising sizes and their suffixes; none for a code
    factor: float = 1  # what 1 in the column is, in the steps' terms
    noun: str = ""  # where the suffixes do not say what is counted
    names: tuple[tuple[int, str], ...] = ()  # of some codes

    def text(self, value: float, digits: int = DIGITS) -> str:
        if not self.steps or not np.isfinite(value):
            return next((name for code, name in self.names if code == value), cell_text(value))
        amount = float(f"{value * self.factor:.{digits}g}")  # first, or 999.9 would be "1000 B"
        reached = [step for step in self.steps if step[0] <= (abs(amount) or 1)]
        size, suffix = reached[-1] if reached else self.steps[0]
        number = np.format_float_positional(amount / size, digits, fractional=False, trim="-")
        return number + suffix

    def span(self, low: float, high: float, digits: int = DIGITS) -> str:
        return " to ".join(dict.fromkeys((self.text(low, digits), self.text(high, digits))))

    def with_noun(self, text: str) -> str:
        noun = self.noun.removesuffix("s") if text == "1" and "/" not in self.noun else self.noun
        return f"{text} {noun}".strip()


def _thousands(*suffixes: str) -> tuple[tuple[float, str], ...]:
    return tuple((1000.0**power, suffix) for power, suffix in enumerate(suffixes))


CODE = Unit()
PROTOCOL = Unit(names=tuple(PROTOCOLS.items()))
NUMBER = Unit(_thousands("", "k", "M", "G", "T"))
PACKETS = replace(NUMBER, noun="packets")
PACKET_RATE = replace(NUMBER, noun="packets/s")
BYTES = Unit(_thousands(" B", " kB", " MB", " GB", " TB"))
BYTE_RATE = Unit(tuple((size, f"{suffix}/s") for size, suffix in BYTES.steps))
SECONDS = Unit(((1e-6, " µs"), (1e-3, " ms"), (1, " s"), (60, " min"), (3600, " h"), (86400, " d")))
TIMES = {
    name: replace(SECONDS, factor=factor)
    for name, factor in (("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9))
}

_CODE_WORDS = {"port", "sport", "dport", "dsport", "id", "code", "type", "flags", "proto", "ttl"}
_CODE_WORDS |= {"win", "window"}  # analysts know window sizes by their exact values
_BARE_WORDS = {"variance", "var", "skew", "ratio", "coefficientof", "coefficient", "cov", "entropy"}
_TIME_WORDS = {"iat", "piat", "duration", "dur", "idle", "active", "time"}
_SIZE_WORDS = {"bytes", "byts", "byte", "octets", "length", "len", "size", "payload"}
_PACKET_WORDS = {"packets", "pkts"}
_TIME_UNITS = {"ms": "ms", "milliseconds": "ms", "us": "us", "microseconds": "us", "ns": "ns"}
_TIME_UNITS |= {"seconds": "s", "sec": "s"}


@lru_cache(maxsize=4)
def column_units(data: LabelledTable) -> dict[str, Unit]:
    """For each column of numbers. A table that was rescaled for training has no units left."""
    frame, fields = data.table.frame, data.fields
    sample = frame.iloc[:: 1 + len(frame) // SAMPLE]
    names = [str(name) for name, column in sample.items() if is_numeric(column)]
    units = {name: _of_field(data, name) or _by_name(name, fields.duration_unit) for name in names}
    counts = [name for name in names if fields.meaning_of(name) and units[name] in (PACKETS, BYTES)]
    if any(_is_rescaled(sample[name]) for name in counts):
        return dict.fromkeys(names, NUMBER)
    if (duration := fields.get("duration")) in units:
        # Some tools time the flow in seconds and the gaps within it in microseconds.
        longest = 10 * sample[duration].max()
        for name in names:
            if units[name] == units[duration] and _exceeds(sample[name], longest):
                units[name] = units[name] if name == duration else NUMBER
    return units


def _is_rescaled(counts: pd.Series) -> bool:
    numbers = as_numbers(counts)
    return bool((numbers[np.isfinite(numbers)] % 1 > 0).sum() > len(numbers) / 4)


def _exceeds(column: pd.Series, limit: float) -> bool:
    return bool(pd.notna(limit) and (as_numbers(column) > limit).mean() > 0.01)


def _of_field(data: LabelledTable, name: str) -> Unit | None:
    meaning = data.fields.meaning_of(name)
    if meaning is None:
        return None
    if meaning == "duration":
        return TIMES[data.fields.duration_unit or "s"]
    if meaning == "protocol":
        return PROTOCOL
    if "packets" in meaning:
        return PACKETS
    return BYTES if meaning.startswith(("payload", "bytes")) else CODE


def _by_name(name: str, duration_unit: str | None) -> Unit:
    parts = words(name)
    said = set(parts)
    if said & _BARE_WORDS:
        return NUMBER
    if said & _CODE_WORDS:
        return CODE
    if said & _TIME_WORDS:
        unit = next((_TIME_UNITS[part] for part in parts if part in _TIME_UNITS), duration_unit)
        return TIMES[unit] if unit else NUMBER
    is_rate = parts[-1:] == ["s"] or bool(said & {"sec", "second", "rate"})
    # NUM_PKTS_UP_TO_128_BYTES counts packets, and "Total Length of Fwd Packets" bytes.
    if said & _SIZE_WORDS and not (said & {"num", "count"} and said & _PACKET_WORDS):
        return BYTE_RATE if is_rate else BYTES
    if said & _PACKET_WORDS:
        return PACKET_RATE if is_rate else PACKETS
    return NUMBER
