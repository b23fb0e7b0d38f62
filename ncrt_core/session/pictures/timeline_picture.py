"""The timeline as bars: for each lane and stretch of time, its flows stacked by label."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.time_axis import Stretch
from ncrt_core.session.pictures.colours import BLACK, GREY, distinct_colours
from ncrt_core.session.views.timeline import Layout, bin_flows, lane_lines

LOWEST, HIGHEST = 0.3, 0.9  # of a lane's height
LEFT_OUT = "(left out)"


@dataclass(frozen=True, eq=False)
class Bars:
    name: str
    colour: str
    # `start` in seconds; `top` and `height` in lanes, from the top down; and `rows`.
    bins: pd.DataFrame


@dataclass(frozen=True, eq=False)
class TimelinePicture:
    lanes: list[str]
    stretches: list[Stretch]
    width: int  # of a bin, in seconds
    dated: bool
    bars: list[Bars]


def timeline_picture(layout: Layout, benign: Collection[str]) -> TimelinePicture:
    """A bin's height grows with the logarithm of its flows. Colours go by the labels' places."""
    bins, lines = bin_flows(layout, None, layout.flows.span), lane_lines(layout)
    line = pd.Index([each.lane for each in lines]).get_indexer(bins.lane)
    cells = pd.DataFrame(
        {"line": line, "start": bins.start, "label": bins.label, "rows": bins.rows}
    )
    cells = cells.groupby(["line", "start", "label"], as_index=False).sum()
    of_bin = cells.groupby(["line", "start"])["rows"]
    total = of_bin.transform("sum")
    whole = LOWEST + (HIGHEST - LOWEST) * np.log(total) / np.log(max(total.max(), 2))
    cells["height"] = whole * cells["rows"] / total
    cells["top"] = cells["line"] + 1 - whole * of_bin.cumsum() / total

    names = [*layout.names, NO_LABEL]
    fixed = dict.fromkeys([*benign], GREY) | {NO_LABEL: "#d5dbe0", LEFT_OUT: BLACK}
    others = [name for name in names if name not in fixed]
    colours = dict(zip(others, distinct_colours(len(others)), strict=True)) | fixed
    bars = [Bars(names[code], colours[names[code]], own) for code, own in cells.groupby("label")]
    flows = layout.flows
    return TimelinePicture(
        [each.name for each in lines], flows.stretches, bins.width, flows.dated, bars
    )
