"""A table's flow fields as arrays, and filters that say the same in the table's own columns."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatVector, IntVector
from ncrt_core.findings.services import HOUSEKEEPING, PROTOCOL_NUMBERS, TCP, UDP
from ncrt_core.io.cells import PLACEHOLDERS, as_numbers, is_numeric
from ncrt_core.schema.filters import Filter, passing_all, start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import cell_text, counted, listed

NO_HOST = -1
HOSTS_NAMED, COUNTED_EXACTLY = 2, 100
SECOND, FAR_OFF = np.timedelta64(1, "s"), 10 * 365 * 86_400
RESCALED = 0.1  # of a count's cells are fractions
UNANSWERED_STATES = ("S0", "REJ", "RSTOS0", "SH", "INT", "REQ")  # Zeek's, then Argus's


class Flows:
    """An array for a field that the table lacks is all missing."""

    def __init__(self, data: LabelledTable) -> None:
        self.data, self.count = data, len(data.held_out)
        self._numbers: dict[str, FloatVector] = {}
        self._usable: dict[str, bool] = {}

    def has(self, *meanings: str) -> bool:
        """Whether the fields are there, and were not rescaled or coded past recognition."""
        for meaning in meanings:
            if meaning not in self._usable:
                self._usable[meaning] = bool(self.data.fields.get(meaning)) and self._is_usable(
                    meaning
                )
        return all(self._usable[meaning] for meaning in meanings)

    def _is_usable(self, meaning: str) -> bool:
        cells = self.data.table.frame[self.data.fields.columns[meaning]]
        if meaning == "start":
            return self.times is not None
        if meaning == "protocol":
            return bool(_spellings(cells, [*PROTOCOL_NUMBERS, *PROTOCOL_NUMBERS.values()]))
        if meaning in ("state", "service"):
            return not is_numeric(cells)
        if meaning in ("source", "destination", "source_port"):
            return True
        if meaning == "duration" or not is_numeric(cells):
            return is_numeric(cells)
        numbers = as_numbers(cells)
        return bool(np.mean(numbers > np.floor(numbers)) < RESCALED)

    def columns(self, *meanings: str) -> tuple[str, ...]:
        return tuple(self.data.fields.columns[m] for m in meanings if self.has(m))

    def cells(self, meaning: str) -> pd.Series:
        if not self.has(meaning):
            return pd.Series(np.full(self.count, np.nan))
        return self.data.table.frame[self.data.fields.columns[meaning]]

    def numbers(self, meaning: str) -> FloatVector:
        if meaning not in self._numbers:
            cells = self.cells(meaning)
            self._numbers[meaning] = as_numbers(
                cells if is_numeric(cells) else pd.to_numeric(cells.astype(object), "coerce")
            )
        return self._numbers[meaning]

    @cached_property
    def _hosts(self) -> tuple[IntVector, list[str]]:
        ends = [self.cells(end).astype(object) for end in ("source", "destination")]
        codes, hosts = pd.factorize(pd.concat(ends))
        names = [cell_text(host, digits=None) for host in hosts]
        unset = np.array([*(name.strip().lower() in PLACEHOLDERS for name in names), True])
        return np.where(unset[codes], NO_HOST, codes).reshape(2, -1), names

    @property
    def source(self) -> IntVector:
        """The same number for the same host, at either end."""
        return self._hosts[0][0]

    @property
    def destination(self) -> IntVector:
        return self._hosts[0][1]

    def pairs(self, source: IntVector, destination: IntVector) -> IntVector:
        return (source + 1) * (len(self._hosts[1]) + 1) + destination + 1

    @property
    def port(self) -> FloatVector:
        return self.numbers("destination_port")

    @cached_property
    def times(self) -> pd.Series | None:
        times = start_times(self.data)
        return None if times is None or times.values.nunique() < 2 else times.values

    @cached_property
    def seconds(self) -> FloatVector:
        if self.times is None:
            return np.full(self.count, np.nan)
        seconds = (self.times.to_numpy("datetime64[ms]") - np.datetime64(0, "s")) / SECOND
        # Such as year 1 or 1970, written for "unknown".
        return np.where(np.abs(seconds - np.nanmedian(seconds)) < FAR_OFF, seconds, np.nan)

    @cached_property
    def size_field(self) -> str:
        """The best count of what the source sent."""
        return "payload_out" if self.has("payload_out") else "bytes_out"

    @cached_property
    def service_field(self) -> str:
        return "destination_port" if self.has("destination_port") else "service"

    @cached_property
    def unanswered(self) -> BoolVector:
        """Nothing came back, or the connection was refused."""
        state = self.passing(self._spelled("state", UNANSWERED_STATES)) & self.has("state")
        return state | (self.numbers("packets_back") == 0)

    @cached_property
    def tcp(self) -> tuple[Filter, ...]:
        """No filter where the table does not say."""
        return self._protocol(TCP)

    @cached_property
    def housekeeping(self) -> tuple[Filter, ...]:
        """No filter where the table has neither ports nor services."""
        if self.has("destination_port"):
            return self.among("destination_port", HOUSEKEEPING), *self._protocol(UDP)
        return self._spelled("service", list(HOUSEKEEPING.values()))

    @cached_property
    def is_housekeeping(self) -> BoolVector:
        return self.passing(self.housekeeping) & bool(self.housekeeping)

    def _protocol(self, name: str) -> tuple[Filter, ...]:
        numbers = [number for number, known in PROTOCOL_NUMBERS.items() if known == name]
        return self._spelled("protocol", [name, *numbers])

    def _spelled(self, meaning: str, wanted: Sequence[str]) -> tuple[Filter, ...]:
        """A filter for those values, as the table spells them."""
        if not self.has(meaning):
            return ()
        return (self.among(meaning, _spellings(self.cells(meaning), wanted) or wanted[-1:]),)

    def passing(self, filters: Iterable[Filter]) -> BoolVector:
        return passing_all(self.data, filters)

    def among(self, meaning: str, values: Iterable[object]) -> Filter:
        texts = dict.fromkeys(cell_text(value, digits=None) for value in values)
        return Filter(self.data.fields.columns[meaning], tuple(texts))

    def at_most(self, meaning: str, most: float) -> Filter:
        return self.between(meaning, 0, most)

    def between(self, meaning: str, least: float, most: float) -> Filter:
        return Filter(self.data.fields.columns[meaning], min=int(least), max=int(most))

    def like(self, meaning: str, rows: IntVector) -> Filter:
        """The values that those rows have, the commonest first."""
        counts = self.cells(meaning).iloc[rows].value_counts(dropna=False)
        return self.among(meaning, counts.index[counts > 0])

    def during(self, first: float, last: float) -> Filter:
        times = start_times(self.data)
        start, end = (pd.Timestamp(int(second), unit="s") for second in (first, last))
        style = "%Y-%m-%d %H:%M:%S" if times and times.dated else "%H:%M:%S"
        return Filter(
            self.data.fields.columns["start"], start=f"{start:{style}}", end=f"{end:{style}}"
        )

    def around(self, rows: IntVector) -> tuple[Filter, ...]:
        """The rows' period, a little wider, since they may be a sample. None without times."""
        seconds = self.seconds[rows]
        if not len(rows) or not np.isfinite(seconds).all():
            return ()
        margin = 2 * np.ptp(seconds) / len(rows)
        return (self.during(seconds.min() - margin, seconds.max() + margin),)

    def host_words(self, hosts: IntVector) -> str:
        """Such as "10.0.0.5", "10.0.0.5 and 10.0.0.6" or "12 hosts"."""
        known = pd.Series(hosts[hosts != NO_HOST]).value_counts().index
        if not len(known):
            return "unknown hosts"
        if len(known) > HOSTS_NAMED:
            return _at_least(len(known), "host")
        names = [self._hosts[1][host] for host in known]
        return listed([f"host {name}" if name.isdecimal() else name for name in names])

    def port_words(self, rows: IntVector) -> str:
        ports = pd.Series(self.port[rows]).value_counts().index
        if not 0 < len(ports) <= HOSTS_NAMED:
            return _at_least(len(ports), "port")
        return f"port {' or '.join(map(cell_text, ports))}"

    def time_words(self, second: float) -> str:
        times, instant = start_times(self.data), pd.Timestamp(int(second), unit="s")
        return (
            f"{instant:%H:%M} on {instant:%Y-%m-%d}"
            if times and times.dated
            else f"{instant:%H:%M}"
        )

    def period_words(self, rows: IntVector) -> str:
        """With a space before it, or empty without times."""
        seconds = self.seconds[rows]
        if not np.isfinite(seconds).any():
            return ""
        first, last = (self.time_words(float(end(seconds))) for end in (np.nanmin, np.nanmax))
        if first == last:
            return f" at {first}"
        return f" from {first[:5] if first[5:] == last[5:] else first} to {last}"


def _at_least(count: int, noun: str) -> str:
    """A large count is rounded down, since the rows may be a sample."""
    if count <= COUNTED_EXACTLY:
        return counted(count, noun)
    step = 10 ** (len(str(count - 1)) - 1)
    return f"over {counted((count - 1) // step * step, noun)}"


def _spellings(cells: pd.Series, wanted: Sequence[str]) -> list[str]:
    known = {text.lower() for text in wanted}
    return sorted(text for text in map(cell_text, cells.unique()) if text.strip().lower() in known)
