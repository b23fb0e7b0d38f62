"""The lanes of a timeline: a host pair, one host with all its peers, or everything else."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, IntVector

ANY = -1
REAL_PART = 0.05  # of a label's rows, or of the selected ones
FEW_ROWS = 3  # under this, a pair is an accident of scattered errors
MANY_PEERS = 3
MOST_ATTACK_LANES = 24
MOST_SELECTED_LANES = 5
MOST_RELATED_LANES = 4  # for what the hosts of an attack do besides
USUAL_LANES = 10  # busy pairs fill the timeline up to this
LEAST_BUSY_LANES = 3
BUSY_PART = 0.01


@dataclass(frozen=True)
class Lane:
    source: int = ANY
    destination: int = ANY

    @property
    def is_pair(self) -> bool:
        return ANY not in (self.source, self.destination)


REST = Lane()


@dataclass(frozen=True, eq=False)
class Pairs:
    """The distinct host pairs. A host has the same code at either end."""

    source: IntVector
    destination: IntVector
    of_row: IntVector
    has_fans: bool = True

    @classmethod
    def of(cls, source: IntVector, destination: IntVector | None) -> "Pairs":
        """With one column alone, such as a port, each of its values stands for a pair."""
        other = source if destination is None else destination
        hosts = int(other.max(initial=0)) + 1
        of_row, distinct = pd.factorize(source.astype(np.int64) * hosts + other)
        return cls(distinct // hosts, distinct % hosts, of_row, destination is not None)

    def sizes(self, rows: BoolVector | slice = slice(None)) -> IntVector:
        return np.bincount(self.of_row[rows], minlength=len(self.source))

    def within(self, lane: Lane, among: IntVector | slice = slice(None)) -> BoolVector:
        from_it = (lane.source == ANY) | (self.source[among] == lane.source)
        return from_it & ((lane.destination == ANY) | (self.destination[among] == lane.destination))

    def lane_of(self, lanes: Sequence[Lane]) -> IntVector:
        """For each pair, the first of the lanes that fits it, or `len(lanes)`."""
        places = np.full(len(self.source), len(lanes), dtype=np.int8)
        for place, lane in reversed(list(enumerate(lanes))):
            places[self.within(lane)] = place
        return places


def choose_lanes(pairs: Pairs, labels: IntVector, attacks: Sequence[int]) -> list[Lane]:
    """In the order in which they claim rows. `attacks` are label codes, the largest first."""
    picks = [_cover(pairs, pairs.sizes(labels == code)) for code in attacks[:MOST_ATTACK_LANES]]
    # Every attack gets its main lane before any gets a second.
    by_turn = chain.from_iterable(
        filter(None, (next(own, None) for own in picks)) for _ in range(round(1 / REAL_PART))
    )
    lanes = _pairs_first(by_turn, MOST_ATTACK_LANES)
    if pairs.has_fans:
        related = _related(pairs, lanes, pairs.sizes(np.isin(labels, attacks)))
        lanes += list(islice(related, MOST_RELATED_LANES))
    room = max(LEAST_BUSY_LANES, USUAL_LANES - len(lanes))
    unclaimed = pairs.sizes() * (pairs.lane_of(lanes) == len(lanes))
    return [*lanes, *islice(_cover(pairs, unclaimed, BUSY_PART), room), REST]


def _related(pairs: Pairs, lanes: Sequence[Lane], attack_sizes: IntVector) -> Iterator[Lane]:
    """What else the lanes' hosts do, the most involved first: missed attacks tend to lie there."""
    sizes, is_free = pairs.sizes(), pairs.lane_of(lanes) == len(lanes)
    hosts = sorted({host for lane in lanes for host in (lane.source, lane.destination)} - {ANY})
    touching = [np.flatnonzero((pairs.source == h) | (pairs.destination == h)) for h in hosts]
    for own in sorted(touching, key=lambda own: -attack_sizes[own].sum() / sizes[own].sum()):
        left = own[is_free[own] & (sizes[own] > 0)]
        if len(left):
            lane, rows = _fullest(pairs, left, sizes[left])
            if rows >= max(FEW_ROWS, BUSY_PART * sizes[own].sum()):
                is_free &= ~pairs.within(lane)
                yield lane


def with_lanes_for(pairs: Pairs, lanes: Sequence[Lane], rows: BoolVector) -> list[Lane]:
    """So that the pairs that hold those rows can be seen."""
    wanted = islice(_cover(pairs, pairs.sizes(rows)), MOST_SELECTED_LANES)
    added = [lane for lane in wanted if lane not in lanes]
    return _pairs_first([*added, *lanes]) if added else list(lanes)


def _pairs_first(lanes: Iterable[Lane], most: int | None = None) -> list[Lane]:
    """A host's lane would otherwise leave nothing for a pair that it is part of."""
    return sorted(list(dict.fromkeys(lanes))[:most], key=lambda lane: not lane.is_pair)


def _cover(pairs: Pairs, sizes: IntVector, part: float = REAL_PART) -> Iterator[Lane]:
    """Lanes that each hold that part of the counted rows, the fullest first."""
    total, left = sizes.sum(), np.flatnonzero(sizes)
    least = max(part * total, min(FEW_ROWS, total))
    while len(left):
        lane, rows = _fullest(pairs, left, sizes[left])
        if rows < least:
            return
        yield lane
        left = left[~pairs.within(lane, left)]


def _fullest(pairs: Pairs, among: IntVector, sizes: IntVector) -> tuple[Lane, int]:
    busiest = among[sizes.argmax()]
    offers = [(Lane(int(pairs.source[busiest]), int(pairs.destination[busiest])), sizes.max())]
    ends = {"source": pairs.source, "destination": pairs.destination} if pairs.has_fans else {}
    for end, of_pair in ends.items():
        hosts = of_pair[among]
        rows = np.bincount(hosts, sizes) * (np.bincount(hosts) >= MANY_PEERS)
        host = int(rows.argmax())
        # A host that mostly talks to one peer is that pair, with a few others beside it.
        if rows[host] and 2 * sizes[hosts == host].max() <= rows[host]:
            offers.append((Lane(**{end: host}), rows[host]))
    return max(offers, key=lambda offer: offer[1])
