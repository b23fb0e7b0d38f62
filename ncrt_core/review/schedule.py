"""The schedule that a lane's labels imply, and the rows that do not keep to it.

Times are whole seconds, in rising order.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby, pairwise

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.review.lanes import FEW_ROWS, REAL_PART

LONG_GAP = 15  # times the usual wait between a label's flows
SHORTEST_GAP = 300  # seconds
MOST_WINDOWS = 8  # of one label in one lane
SMALL_BURST = 0.02  # of the label's rows in the lane
MANY_ROWS = 30  # a burst of so many is no stray, however large its label
LARGE_PART = 0.25
EDGE_ROWS = 40  # a window's rate at an edge is measured over at least so many
CARRIED_ROWS = 5
RATE_CHANGE = 4  # traffic that is so many times thinner has stopped


class Oddity(IntEnum):
    NONE = 0
    INSIDE = 1  # in a window of another label
    OUTSIDE = 2  # an attack's row, far from its windows


@dataclass(frozen=True)
class Window:
    lane: int
    label: int
    start: int
    end: int  # the last second that has one of its rows
    rows: int


@dataclass(frozen=True)
class Handover:
    """At a window's edge, the lane's traffic carries on under another label."""

    lane: int
    at: int
    before: int  # labels
    after: int
    beyond: Window  # the other label's run, outside the window


@dataclass(frozen=True, eq=False)
class Schedule:
    windows: list[Window]
    handovers: list[Handover]
    oddity: IntVector  # for each row


def implied_schedule(
    times: IntVector, lanes: IntVector, labels: IntVector, attacks: Collection[int], rest: int
) -> Schedule:
    """The lane `rest` is a mix of unrelated pairs, so less follows from what lies in it."""
    sizes = np.bincount(labels - UNLABELLED)[1:]
    is_attack = np.isin(labels, list(attacks))
    oddity = np.zeros(len(times), dtype=np.int8)
    windows: list[Window] = []
    handovers: dict[tuple[int, int, int], Handover] = {}
    for lane, rows in _grouped(lanes):
        own_times, own_labels = times[rows], labels[rows]
        scheduled, held = np.zeros((2, len(rows)), dtype=bool)
        attack_rows = np.flatnonzero(is_attack[rows])
        for label, places in _grouped(own_labels[attack_rows]):
            members = attack_rows[places]
            for burst in _bursts(own_times[members]):
                run = own_times[members[burst]]
                window = Window(lane, label, int(run[0]), int(run[-1]), len(run))
                during = _between(own_times, window.start, window.end)
                of_lane = len(run) / (during.stop - during.start)
                prevails = lane != rest and of_lane >= 0.5
                least = min(_least_burst(len(members)), sizes[label])
                # Scattered errors in a busy lane are a small part of it, and of their label.
                needed = LARGE_PART if of_lane < LARGE_PART else REAL_PART
                if len(run) < least or not (prevails or len(run) >= needed * sizes[label]):
                    continue
                windows.append(window)
                scheduled[members[burst]] = True
                held[during] |= prevails
                for found in _handovers(window, run, own_times, own_labels) if prevails else ():
                    # Two attacks that meet each find the same change.
                    key = (lane, found.before, found.after)
                    if found.beyond.label not in attacks:
                        key = (lane, found.at, found.before)
                    handovers.setdefault(key, found)
        oddity[rows[is_attack[rows] & ~scheduled]] = Oddity.OUTSIDE
        oddity[rows[held & ~scheduled & (own_labels != UNLABELLED)]] = Oddity.INSIDE
    oddity[_excused(times, labels, windows, (lanes == rest) & (oddity > 0))] = Oddity.NONE
    return Schedule(windows, list(handovers.values()), oddity)


def _grouped(codes: IntVector) -> Iterator[tuple[int, IntVector]]:
    """Each code with its places, which stay in order."""
    order = np.argsort(codes, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        if len(places):
            yield int(codes[places[0]]), places


def _between(times: IntVector, first: float, last: float) -> slice:
    # Whole numbers, or NumPy would convert all the times to compare them.
    low, high = np.searchsorted(times, [int(first), int(last) + 1])
    return slice(int(low), int(high))


def _least_burst(rows: int) -> float:
    """Of a label with so many rows in the lane."""
    return min(max(FEW_ROWS, SMALL_BURST * rows), MANY_ROWS)


def _bursts(times: IntVector) -> list[slice]:
    """At a fast episode's pace a slow one falls apart, so small pieces are split anew."""
    bursts, least = [], _least_burst(len(times))
    for is_small, group in groupby(_split(times), lambda part: part.stop - part.start < least):
        parts = list(group)
        first, last = parts[0].start, parts[-1].stop
        if is_small and last - first >= MANY_ROWS:
            parts = [slice(first + p.start, first + p.stop) for p in _split(times[first:last])]
        bursts += parts
    return bursts


def _split(times: IntVector) -> list[slice]:
    """At gaps that are far longer than the usual wait."""
    gaps = np.diff(times)
    waits = gaps[gaps > 0]  # a clock that counts minutes would make the usual wait 0
    usual = np.quantile(waits, 0.75, method="lower") if len(waits) >= FEW_ROWS else 0
    cuts = np.flatnonzero(gaps > max(SHORTEST_GAP, LONG_GAP * usual)) + 1
    sizes = np.diff([0, *cuts, len(times)])
    large = sizes[sizes >= _least_burst(len(times))]
    if len(cuts) and (len(large) > MOST_WINDOWS or 2 * large.sum() < len(times)):
        # The label comes in spurts, as a beacon does: the waits that count lie between them.
        between = gaps[cuts - 1]
        cuts = cuts[between > LONG_GAP * np.quantile(between, 0.5, method="lower")]
    return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(times)])]


def _handovers(
    window: Window, run: IntVector, times: IntVector, labels: IntVector
) -> Iterator[Handover]:
    """`run` holds the window's own times, and `times` and `labels` are the whole lane's."""
    near = _between(times, 2 * window.start - window.end - 60, 2 * window.end - window.start + 60)
    near_times, near_labels = times[near], labels[near]
    for edge, outward in ((window.start, -1), (window.end, 1)):
        depths = (outward * (edge - run))[::-outward]
        reach = max(depths[:EDGE_ROWS][-1], depths[-1] // 10, 60)
        own = depths[depths <= reach]
        distance = outward * (near_times - edge)
        others = (near_labels != window.label) & (near_labels != UNLABELLED)
        outside = others & (distance > 0) & (distance <= reach)
        if not outside.any():
            continue
        label = int(np.bincount(near_labels[outside]).argmax())
        beyond = distance[outside & (near_labels == label)]
        within = ((near_labels == label) & (distance < 0) & (distance >= -reach)).sum()
        keeps_pace = len(beyond) >= max(CARRIED_ROWS, len(own) / RATE_CHANGE)
        has_no_pause = beyond.min() <= 2 * max(1, np.diff(own).max(initial=0))
        if keeps_pace and has_no_pause and RATE_CHANGE * within <= len(beyond):
            theirs = times[(labels == label) & (outward * (times - edge) >= 0)]
            theirs = theirs[_bursts(theirs)[0 if outward > 0 else -1]]
            carried = Window(window.lane, label, int(theirs[0]), int(theirs[-1]), len(theirs))
            before, after = (window.label, label)[::outward]
            yield Handover(window.lane, edge + (outward > 0), before, after, carried)


def _excused(
    times: IntVector, labels: IntVector, windows: Sequence[Window], rows: BoolVector
) -> IntVector:
    """Those of the rows whose label has a window then, in whatever lane, or has none at all."""
    places = np.flatnonzero(rows)
    own_times, own_labels = times[places], labels[places]
    excused = ~np.isin(own_labels, [window.label for window in windows])
    for window in windows:
        during = _between(own_times, window.start - SHORTEST_GAP, window.end + SHORTEST_GAP)
        excused[during] |= own_labels[during] == window.label
    return places[excused]
