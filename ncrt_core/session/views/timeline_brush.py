"""A brushed part of the timeline as column filters, which a rule can repeat."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.lanes import ANY
from ncrt_core.review.time_axis import DAY
from ncrt_core.schema.filters import Filter
from ncrt_core.session.selection import Step, by_column, by_label
from ncrt_core.session.session import Session
from ncrt_core.session.views.timeline import Flows, Layout

MOST_VALUES = 30  # in one filter; nobody would read a longer list


@dataclass(frozen=True)
class Brush:
    lanes: tuple[int, ...]
    seconds: tuple[int, int] | None = None  # the first and the last; None for all the time
    label: int | None = None


@dataclass(frozen=True)
class Brushed:
    steps: tuple[Step, ...]
    surplus: int  # rows of other lanes that the filters cannot shut out


def brush_steps(session: Session, layout: Layout, brush: Brush) -> Brushed:
    flows, pairs, names = layout.flows, layout.pairs, session.decided.names
    first, last = brush.seconds or (int(flows.times[0]), int(flows.times[-1]))
    part = slice(*np.searchsorted(flows.times, [first, last + 1]))
    sizes = pairs.sizes(part)
    in_lanes = np.isin(pairs.lane_of(layout.lanes), brush.lanes)
    lanes = [layout.lanes[place] for place in brush.lanes]
    steps, others = [], ~in_lanes & (sizes > 0)
    if not flows.meanings:
        labels = [[NO_LABEL, *names][code] for code in pairs.source[in_lanes]]
        steps, others = [by_label(tuple(labels))], np.zeros_like(others)
    ends = [
        (pairs.source, [lane.source for lane in lanes]),
        (pairs.destination, [lane.destination for lane in lanes]),
    ]
    # The ends that the lanes name go first, so that less is left to shut out by listing.
    for meaning, (of_pair, named) in sorted(
        zip(flows.meanings, ends, strict=False), key=lambda end: ANY in end[1][1]
    ):
        if ANY in named:
            hosts, negate = _shortest_list(of_pair, in_lanes & (sizes > 0), others)
        else:
            hosts, negate = np.unique(named), False
        if 0 < len(hosts) <= MOST_VALUES:
            column, values = session.data.fields.columns[meaning], sorted(flows.values[hosts])
            steps.append(by_column(Filter(column, tuple(values), negate=negate)))
            others &= np.isin(of_pair, hosts) != negate
    if brush.seconds or not steps:
        start, end = (_clock_text(flows, second) for second in (first, last))
        steps.append(by_column(Filter(session.data.fields.columns["start"], start=start, end=end)))
    if brush.label is not None:
        steps.append(by_label((names[brush.label],)))
        sizes = np.bincount(
            pairs.of_row[part][layout.label[part] == brush.label], minlength=len(sizes)
        )
    return Brushed(tuple(steps), int(sizes[others].sum()))


def _shortest_list(
    of_pair: IntVector, wanted: BoolVector, others: BoolVector
) -> tuple[IntVector, bool]:
    """Hosts to name so as to shut out the other pairs, and whether they are the ones shut out."""
    own = np.unique(of_pair[wanted])
    strangers = np.setdiff1d(of_pair[others], own)
    return (own, False) if 0 < len(own) < len(strangers) else (strangers, True)


def _clock_text(flows: Flows, second: int) -> str:
    if flows.dated:
        return str(np.datetime64(second, "s")).replace("T", " ")
    return str(np.datetime64(min(max(second, 0), DAY - 1), "s")).partition("T")[2]
