"""Flows over time in lanes, with the schedule that their labels imply. Nothing here draws."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Decided, Kind
from ncrt_core.review.lanes import ANY, REST, Lane, Pairs, choose_lanes, with_lanes_for
from ncrt_core.review.schedule import Handover, Oddity, Schedule, Window, implied_schedule
from ncrt_core.review.time_axis import DAY, MINUTE, Stretch, bin_width, busy_stretches
from ncrt_core.schema.filters import start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.session.session import Session
from ncrt_core.wording import cell_text, counted

LONE_FIELDS = ("source", "destination", "destination_port", "service", "protocol")


@dataclass(frozen=True, eq=False)
class Flows:
    """The rows that a timeline draws, in order of time."""

    rows: IntVector
    times: IntVector  # seconds since 1970, or since midnight where the dates are unclear
    dated: bool
    tick: int  # a minute where the clock shows no seconds
    stretches: list[Stretch]
    meanings: tuple[str, ...]  # the flow fields that lanes go by; with none, they go by label
    values: pd.Index  # those fields' cells as text, by code
    pairs: Pairs | None

    @property
    def span(self) -> Stretch:
        return self.stretches[0][0], self.stretches[-1][1]


@dataclass(frozen=True, eq=False)
class Layout:
    """Each drawn row's lane and label, and the schedule that follows."""

    flows: Flows
    pairs: Pairs
    lanes: tuple[Lane, ...]
    lane: IntVector
    label: IntVector
    names: tuple[str, ...]  # of the labels
    schedule: Schedule


@dataclass(frozen=True)
class LaneLine:
    lane: int
    name: str
    rows: int


@dataclass(frozen=True)
class LabelKey:
    name: str
    rank: int | None  # picks the colour, as on the map; None for rows with no label
    benign: bool
    rows: int
    selected: int


@dataclass(frozen=True)
class Bins:
    """One entry for each set of rows that are alike in all of these."""

    shown: Stretch
    width: int
    start: list[int]
    lane: list[int]
    label: list[int]  # a place in `Timeline.labels`
    oddity: list[int]
    selected: list[int]
    rows: list[int]


@dataclass(frozen=True)
class Timeline:
    stretches: list[Stretch]
    dated: bool
    lanes: list[LaneLine]  # from the top down
    labels: list[LabelKey]  # by code, and last the rows with no label
    windows: list[Window]
    handovers: list[Handover]
    exceptions: int
    bins: Bins
    selected: Stretch | None  # from the first selected row to the last
    notes: list[str]


def has_timeline(data: LabelledTable, decided: Decided) -> bool:
    return _flows(data, decided) is not None


def lay_out(data: LabelledTable, decided: Decided, focus: BoolVector | None = None) -> Layout:
    """The pairs that hold the rows in `focus` get lanes too."""
    layout = _usual_layout(data, decided)
    if focus is None:
        return layout
    lanes = with_lanes_for(layout.pairs, layout.lanes, focus[layout.flows.rows])
    return _layout(data, decided, layout.pairs, tuple(lanes))


def build_timeline(
    session: Session, layout: Layout, selected: BoolVector | None = None
) -> Timeline:
    flows, schedule = layout.flows, layout.schedule
    times = flows.times[slice(0) if selected is None else selected[flows.rows]]
    return Timeline(
        stretches=flows.stretches,
        dated=flows.dated,
        lanes=lane_lines(layout),
        labels=_label_keys(session, layout, selected),
        windows=schedule.windows,
        handovers=schedule.handovers,
        exceptions=int(np.count_nonzero(schedule.oddity)),
        bins=bin_flows(layout, selected, flows.span),
        selected=(int(times[0]), int(times[-1]) + 1) if len(times) else None,
        notes=_notes(session, flows),
    )


def bin_flows(layout: Layout, selected: BoolVector | None, shown: Stretch) -> Bins:
    """The narrower the stretch, the finer the bins."""
    flows, labels = layout.flows, len(layout.names) + 1
    width = bin_width(flows.stretches, shown, flows.tick)
    first, last = shown[0] // width, -(-shown[1] // width)
    part = slice(*np.searchsorted(flows.times, [first * width, last * width]))
    places = (
        flows.times[part] // width - first,
        layout.lane[part],
        np.where(layout.label[part] == UNLABELLED, labels - 1, layout.label[part]),
        layout.schedule.oddity[part],
        0 if selected is None else selected[flows.rows[part]],
    )
    shape = (max(1, last - first), len(layout.lanes), labels, len(Oddity), 2)
    cell, distinct = pd.factorize(np.ravel_multi_index(places, shape))
    bins, *rest = np.unravel_index(distinct, shape)
    columns = [(bins + first) * width, *rest, np.bincount(cell)]
    return Bins(shown, width, *(column.tolist() for column in columns))


@lru_cache(maxsize=2)
def _timed_flows(data: LabelledTable) -> Flows | None:
    clock = start_times(data)
    if clock is None:
        return None
    rows = np.flatnonzero(clock.values.notna().to_numpy() & ~data.held_out)
    if not len(rows):
        return None
    times = clock.values.to_numpy()[rows].astype("datetime64[s]").astype(np.int64)
    if not clock.dated:
        times %= DAY  # as a filter on such a column reads it
    order = np.argsort(times)
    rows, times = rows[order], times[order]
    meanings = tuple(filter(data.fields.get, LONE_FIELDS))
    meanings = meanings[: 2 if meanings[:2] == LONE_FIELDS[:2] else 1]
    values, ends = _shared_codes([data.table.frame[data.fields.columns[m]] for m in meanings])
    ends = [codes[rows] for codes in ends]
    pairs = Pairs.of(ends[0], ends[1] if len(ends) > 1 else None) if ends else None
    tick = 1 if times[0] == times[-1] or (times % MINUTE).any() else MINUTE
    return Flows(rows, times, clock.dated, tick, busy_stretches(times), meanings, values, pairs)


def _shared_codes(columns: Sequence[pd.Series]) -> tuple[pd.Index, list[IntVector]]:
    """Cells that a filter takes for equal get one code, in any of the columns."""
    if not columns:
        return pd.Index([]), []
    found = [pd.factorize(column, use_na_sentinel=False) for column in columns]
    texts = [_as_text(pd.Series(distinct)) for _, distinct in found]
    shared, values = pd.factorize(pd.concat(texts))
    parts = np.split(shared.astype(np.int32), [len(texts[0])])
    return values, [part[codes] for part, (codes, _) in zip(parts, found, strict=False)]


def _as_text(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind == "f":  # ports with gaps among them, which would read "80.0"
        cells = cells.map(lambda value: cell_text(value, digits=None))
    return cells.astype("string").fillna("").str.strip()


@lru_cache(maxsize=2)
def _flows(data: LabelledTable, decided: Decided) -> Flows | None:
    flows = _timed_flows(data)
    if flows is None or (kept := decided.kind[flows.rows] != Kind.DROP).all():
        return flows
    if not kept.any():
        return None
    times = flows.times[kept]
    pairs = flows.pairs and replace(flows.pairs, of_row=flows.pairs.of_row[kept])
    return replace(
        flows, rows=flows.rows[kept], times=times, stretches=busy_stretches(times), pairs=pairs
    )


def _drawn(data: LabelledTable, decided: Decided) -> tuple[Flows, IntVector, list[int]]:
    """With their labels, and the attacks among those, the largest first."""
    flows = _flows(data, decided)
    assert flows, "ask has_timeline first"
    labels = decided.label[flows.rows]
    sizes = np.bincount(labels - UNLABELLED)[1:]
    by_size = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
    return flows, labels, [c for c in by_size if decided.names[c] not in data.benign_classes]


@lru_cache(maxsize=2)
def _usual_layout(data: LabelledTable, decided: Decided) -> Layout:
    flows, labels, attacks = _drawn(data, decided)
    pairs = flows.pairs or Pairs.of(labels - UNLABELLED, None)
    return _layout(data, decided, pairs, tuple(choose_lanes(pairs, labels, attacks)))


@lru_cache(maxsize=3)
def _layout(data: LabelledTable, decided: Decided, pairs: Pairs, lanes: tuple[Lane, ...]) -> Layout:
    flows, labels, attacks = _drawn(data, decided)
    lane = pairs.lane_of(lanes)[pairs.of_row]
    schedule = implied_schedule(flows.times, lane, labels, set(attacks), lanes.index(REST))
    return Layout(flows, pairs, lanes, lane, labels, decided.names, schedule)


def lane_lines(layout: Layout) -> list[LaneLine]:
    """Attacks in the order in which they began, then the others by size."""
    sizes = np.bincount(layout.lane)
    began: dict[int, int] = {}
    for window in sorted(layout.schedule.windows, key=lambda window: window.start):
        began.setdefault(window.lane, window.start)
    places = sorted(
        np.flatnonzero(sizes).tolist(),
        key=lambda place: (layout.lanes[place] == REST, began.get(place, np.inf), -sizes[place]),
    )
    lane_of = np.where(layout.pairs.sizes(), layout.pairs.lane_of(layout.lanes), -1)
    return [
        LaneLine(place, _lane_name(layout, place, lane_of == place), int(sizes[place]))
        for place in places
    ]


def _lane_name(layout: Layout, place: int, pairs: BoolVector) -> str:
    lane, meanings = layout.lanes[place], layout.flows.meanings
    if lane == REST:
        kind = "pair" if len(meanings) == 2 else meanings[0].split("_")[-1] if meanings else "label"
        return f"all other {kind}s"
    if not meanings:
        return [NO_LABEL, *layout.names][lane.source]

    def end(host: int, of_pair: IntVector) -> str:
        hosts = of_pair[pairs]
        if host == ANY and len(hosts) > 1:
            return counted(len(hosts), "host")
        return layout.flows.values[hosts[0]] or "(empty)"

    first = end(lane.source, layout.pairs.source)
    if len(meanings) == 2:
        return f"{first} → {end(lane.destination, layout.pairs.destination)}"
    words = {"source": "from ", "destination": "to ", "destination_port": "port "}
    return words.get(meanings[0], "") + first


def _label_keys(session: Session, layout: Layout, selected: BoolVector | None) -> list[LabelKey]:
    names, data = [*session.decided.names, NO_LABEL], session.data

    def sizes(labels: IntVector) -> list[int]:
        return np.roll(np.bincount(labels - UNLABELLED, minlength=len(names)), -1).tolist()

    rows = sizes(layout.label)
    chosen = sizes(layout.label[slice(0) if selected is None else selected[layout.flows.rows]])
    ranks = [*_colour_ranks(session, rows), None]
    return [
        LabelKey(name, rank, name in data.benign_classes, *counts)
        for name, rank, *counts in zip(names, ranks, rows, chosen, strict=True)
    ]


def _colour_ranks(session: Session, rows: Sequence[int]) -> list[int]:
    """The map ranks a scan's classes by size. A class's largest label takes its rank."""
    result, families = session.result, session.data.families
    sizes = np.bincount(result.given - UNLABELLED, minlength=len(result.classes) + 1)[1:]
    free = {result.classes[c]: rank for rank, c in enumerate(np.argsort(-sizes, kind="stable"))}
    classes = [families.names[family] for family in families.of_label]
    classes += session.decided.names[len(classes) :]
    ranks, unused = [0] * len(classes), iter(range(len(free), len(free) + len(classes)))
    for code in sorted(range(len(classes)), key=lambda code: -rows[code]):
        ranks[code] = free.pop(classes[code]) if classes[code] in free else next(unused)
    return ranks


def _notes(session: Session, flows: Flows) -> list[str]:
    clock, held_out = start_times(session.data), int(session.data.held_out.sum())
    timed = _timed_flows(session.data)
    assert clock and timed
    left_out = {
        "held out": held_out,
        "with no time": len(session.decided.label) - held_out - len(timed.rows),
        "dropped": len(timed.rows) - len(flows.rows),
    }
    missing = [f"{counted(rows, 'row')} {why}" for why, rows in left_out.items() if rows]
    notes = ["Times are in UTC."] * clock.in_utc
    notes += ["The dates are missing or unclear, so these are times of day."] * (not flows.dated)
    return notes + [f"Not drawn: {', '.join(missing)}."] * bool(missing)
