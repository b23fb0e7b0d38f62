"""A brushed part of the timeline as column filters, which a rule can repeat."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.lanes import ANY, Lane
from ncrt_core.review.time_axis import DAY
from ncrt_core.schema.filters import Filter
from ncrt_core.session.selection import Step, by_column, by_label
from ncrt_core.session.session import Session
from ncrt_core.session.views.timeline import Flows, Layout
from ncrt_core.wording import counted

MOST_VALUES = 30  # in one filter; nobody would read a longer list
LANES = "lanes"  # the kind of step that is used where no filter will do


@dataclass(frozen=True)
class Brush:
    lanes: tuple[int, ...]
    seconds: tuple[int, int] | None = None  # the first and the last; None for all the time
    label: int | None = None


def brush_steps(session: Session, layout: Layout, brush: Brush) -> tuple[Step, ...]:
    """Of the drawn rows, they select just those that were brushed."""
    flows, names = layout.flows, session.decided.names
    first, last = brush.seconds or (int(flows.times[0]), int(flows.times[-1]))
    in_lanes = np.isin(layout.pairs.lane_of(layout.lanes), brush.lanes)
    lanes = [layout.lanes[place] for place in brush.lanes]
    if flows.meanings:
        then = layout.pairs.sizes(slice(*np.searchsorted(flows.times, [first, last + 1]))) > 0
        filters = _host_filters(session, layout, lanes, then & in_lanes, then & ~in_lanes)
        steps = (
            [_by_lanes(session, layout, brush)] if filters is None else [*map(by_column, filters)]
        )
    else:
        codes = layout.pairs.source[in_lanes]
        steps = [by_label(tuple([NO_LABEL, *names][code] for code in codes))]
    if brush.seconds or not steps:
        start, end = (_clock_text(flows, second) for second in (first, last))
        steps.append(by_column(Filter(session.data.fields.columns["start"], start=start, end=end)))
    if brush.label is not None:
        steps.append(by_label((names[brush.label],)))
    return tuple(steps)


def _host_filters(
    session: Session, layout: Layout, lanes: list[Lane], wanted: BoolVector, others: BoolVector
) -> list[Filter] | None:
    """They let the wanted pairs through and shut out the others. None if no short ones can."""
    ends = [
        (layout.pairs.source, [lane.source for lane in lanes]),
        (layout.pairs.destination, [lane.destination for lane in lanes]),
    ]
    filters = []
    # The ends that the lanes name go first, so that less is left to shut out by listing.
    for meaning, (of_pair, named) in sorted(
        zip(layout.flows.meanings, ends, strict=False), key=lambda end: ANY in end[1][1]
    ):
        if ANY in named:
            hosts, negate = _shortest_list(of_pair, wanted, others)
        else:
            hosts, negate = np.unique(named), False
        if 0 < len(hosts) <= MOST_VALUES:
            values = tuple(sorted(layout.flows.values[hosts]))
            filters.append(Filter(session.data.fields.columns[meaning], values, negate=negate))
            others = others & (np.isin(of_pair, hosts) != negate)
    return None if others.any() else filters


def _shortest_list(
    of_pair: IntVector, wanted: BoolVector, others: BoolVector
) -> tuple[IntVector, bool]:
    """Hosts to name so as to shut out the other pairs, and whether they are the ones shut out."""
    own = np.unique(of_pair[wanted])
    strangers = np.setdiff1d(of_pair[others], own)
    return (own, False) if 0 < len(own) < len(strangers) else (strangers, True)


def _by_lanes(session: Session, layout: Layout, brush: Brush) -> Step:
    rows = np.zeros(len(session.decided.label), dtype=bool)
    rows[layout.flows.rows] = np.isin(layout.lane, brush.lanes)
    words = f"{counted(len(brush.lanes), 'lane')} of the timeline"
    return Step(LANES, words, (layout.lanes, brush.lanes), lambda _: rows)


def _clock_text(flows: Flows, second: int) -> str:
    if flows.dated:
        return str(np.datetime64(second, "s")).replace("T", " ")
    return str(np.datetime64(min(max(second, 0), DAY - 1), "s")).partition("T")[2]
