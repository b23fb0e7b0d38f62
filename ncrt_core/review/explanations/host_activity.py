"""What else a flow's hosts did: just before and after it or, with no times, under each label."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector, spell
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Decided
from ncrt_core.review.explanations.flow_words import flows_in_words
from ncrt_core.review.explanations.units import SECONDS
from ncrt_core.schema.filters import start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import counted

HELD_OUT = "(held out)"
THIS_FLOW = "this flow"
MOST_LABELS = 4


@dataclass(frozen=True)
class Line:
    lead: str  # "2.1 s before", THIS_FLOW or "120 flows, e.g."
    ends: str
    details: str
    label: str


@dataclass(frozen=True)
class Activity:
    title: str
    lines: list[Line]


class _Runs:
    """The rows sorted so that those with one key are adjacent, and otherwise as in `order`."""

    def __init__(self, keys: IntVector, order: IntVector) -> None:
        self.keys = keys
        self._rows = order[np.argsort(keys[order], kind="stable")].astype(np.int32)
        self._starts = np.append(0, np.cumsum(np.bincount(keys[order], minlength=keys.max() + 1)))
        self._places = np.full(len(keys), -1, np.int32)
        self._places[self._rows] = np.arange(len(order))

    def run_of(self, row: int) -> tuple[IntVector, int]:
        """The rows with this row's key, and its place among them. Empty if it was left out."""
        if self._places[row] < 0:
            return self._rows[:0], 0
        start, end = self._starts[self.keys[row] : self.keys[row] + 2]
        return self._rows[start:end], int(self._places[row] - start)


class _Hosts:
    def __init__(self, data: LabelledTable, source: str, destination: str) -> None:
        (sources, senders), (targets, receivers) = (
            pd.factorize(data.table.frame[name]) for name in (source, destination)
        )
        known = (sources >= 0) & (targets >= 0)
        hosts = pd.factorize(np.concatenate([senders.astype(object), receivers.astype(object)]))[0]
        self._sources = np.append(hosts[: len(senders)], 0)[sources].astype(np.int32)
        self._targets = np.append(hosts[len(senders) :], 0)[targets].astype(np.int32)
        self.times = times.values.to_numpy() if (times := start_times(data)) else None
        if self.times is None:
            self._order = np.flatnonzero(known)
        else:
            rows = np.flatnonzero(known & ~np.isnat(self.times))
            self._order = rows[np.argsort(self.times[rows].view(np.int64), kind="stable")]

    @cached_property
    def by_pair(self) -> _Runs:
        """Whichever of the two opened the flow."""
        low, high = (end(self._sources, self._targets) for end in (np.minimum, np.maximum))
        pairs = pd.factorize(low.astype(np.int64) << 32 | high)[0]
        return _Runs(pairs.astype(np.int32), self._order)

    @cached_property
    def by_source(self) -> _Runs:
        return _Runs(self._sources, self._order)


@lru_cache(maxsize=2)
def _hosts(data: LabelledTable) -> _Hosts | None:
    source, destination = data.fields.get("source"), data.fields.get("destination")
    return _Hosts(data, source, destination) if source and destination else None


Chosen = list[tuple[str, int]]  # rows to show, each with its `Line.lead`


def host_activity(
    data: LabelledTable, decided: Decided, rows: IntVector, *, each_side: int
) -> list[Activity | None]:
    """None for a row whose hosts are unknown, or did nothing else. No scan is consulted."""
    if not (hosts := _hosts(data)):
        return [None] * len(rows)
    names = [*decided.names, HELD_OUT]

    def labels_of(some: IntVector) -> IntVector:
        return np.where(data.held_out[some], len(decided.names), decided.label[some])

    tallies: dict[tuple[str, int], list[tuple[int, int, IntVector]]] = {}
    titles, chosen = [], list[Chosen]()
    for row in rows.tolist():
        runs, who = hosts.by_pair, "these two hosts"
        if len(runs.run_of(row)[0]) == 1:  # as in a sweep, which visits each host once
            runs, who = hosts.by_source, "this source"
        run, place = runs.run_of(row)
        if hosts.times is not None:
            titles.append(f"What {who} did just before and after")
            near = run[max(place - each_side, 0) : place + each_side + 1]
            chosen.append(_in_time(hosts.times, near, row) if len(run) > 1 else [])
            continue
        titles.append(f"What else {who} sent")
        if len(run) > 1 and (key := (who, runs.keys[row])) not in tallies:
            tallies[key] = _tally(run, labels_of(run))
        own = labels_of(np.array([row]))[0]
        chosen.append(_by_label(tallies[who, runs.keys[row]], row, own) if len(run) > 1 else [])
    shown = np.unique([row for lines in chosen for _, row in lines]).astype(int)
    labels = spell(names, labels_of(shown), NO_LABEL)
    said = {
        row: (flow.ends, ", ".join(flow.details), label)
        for row, flow, label in zip(
            shown.tolist(), flows_in_words(data, shown), labels, strict=True
        )
    }
    return [
        Activity(title, [Line(lead, *said[row]) for lead, row in lines]) if lines else None
        for title, lines in zip(titles, chosen, strict=True)
    ]


def _in_time(times: np.ndarray, near: IntVector, row: int) -> Chosen:
    gaps = (times[near] - times[row]) / np.timedelta64(1, "s")
    return [
        (THIS_FLOW if other == row else _offset(gap), other)
        for other, gap in zip(near.tolist(), gaps.tolist(), strict=True)
    ]


def _offset(seconds: float) -> str:
    side = "before" if seconds < 0 else "after"
    return f"{SECONDS.text(abs(seconds), digits=2)} {side}" if seconds else "same time"


def _tally(run: IntVector, labels: IntVector) -> list[tuple[int, int, IntVector]]:
    """The commonest labels, each with its count and two rows, since one may be the card's own."""
    counts = np.bincount(labels + 1)
    tally = []
    for code in np.argsort(-counts, kind="stable")[: MOST_LABELS + 1]:
        members = run[labels == code - 1]
        tally.append((code - 1, len(members), members[max(len(members) // 2 - 1, 0) :][:2]))
    return tally


def _by_label(tally: list[tuple[int, int, IntVector]], row: int, own: int) -> Chosen:
    return [
        (counted(others, "flow") + ", e.g." * (others > 1), int(examples[examples != row][0]))
        for label, count, examples in tally
        if (others := count - int(label == own))
    ][:MOST_LABELS]
