"""Where a capture has traffic, and how finely a part of it is binned. Times are in seconds."""

from collections.abc import Sequence

import numpy as np

from ncrt_core.arrays import IntVector

Stretch = tuple[int, int]  # its first second, and the one after its last

MINUTE, HOUR, DAY = 60, 3600, 86_400
MOST_BREAKS = 40
SHORTEST_BREAK = HOUR
BREAK_PART = 0.05  # of the time that remains on the axis
NARROWEST_PART = 0.02  # likewise; a lone row must have room to be seen and brushed
MOST_BINS = 540
WIDTHS = (
    *(1, 2, 5, 10, 15, 30),
    *(MINUTE * minutes for minutes in (1, 2, 3, 5, 10, 15, 30)),
    *(HOUR * hours for hours in (1, 2, 3, 6, 12)),
)


def busy_stretches(times: IntVector) -> list[Stretch]:
    """The sorted times' span, without empty nights or the years back to a stray date."""
    gaps = np.diff(times)
    long = np.flatnonzero(gaps >= SHORTEST_BREAK)
    long = long[np.argsort(-gaps[long], kind="stable")[:MOST_BREAKS]]
    remaining = times[-1] - times[0] - np.cumsum(gaps[long])
    worth = np.flatnonzero(gaps[long] > BREAK_PART * remaining)
    breaks = np.sort(long[: worth.max(initial=-1) + 1])
    starts, ends = times[np.append(0, breaks + 1)], times[np.append(breaks, -1)] + 1
    narrowest = max(10, NARROWEST_PART * (ends - starts).sum())
    margins = np.ceil((narrowest - (ends - starts)).clip(0) / 2).astype(np.int64)
    before = np.minimum(margins, starts % DAY)  # or the stretch would be named for the day before
    return list(
        zip((starts - before).tolist(), (ends + 2 * margins - before).tolist(), strict=True)
    )


def bin_width(stretches: Sequence[Stretch], shown: Stretch, tick: int = 1) -> int:
    """A round number of seconds, and a multiple of the clock's `tick`."""
    length = sum(max(0, min(end, shown[1]) - max(start, shown[0])) for start, end in stretches)
    fitting = (width for width in WIDTHS if width * MOST_BINS >= length and width % tick == 0)
    return next(fitting, DAY * -(-length // (DAY * MOST_BINS)))
