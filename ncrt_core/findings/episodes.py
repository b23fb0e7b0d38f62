"""Cutting flows into bursts at their long pauses."""

import numpy as np

from ncrt_core.arrays import FloatVector, IntVector

SHORTEST_PAUSE = 150.0  # seconds: tools rest for a minute or two, and some clocks count minutes
PAUSE_IN_GAPS = 20  # among evenly random flows, a gap this many times the mean is never chance
USUAL_GAPS = 0.95


def pause_of(seconds: FloatVector) -> float:
    """The silence that ends a burst. It grows with the gaps, so a sample cuts as the whole does."""
    gaps = np.sort(np.diff(np.sort(seconds[np.isfinite(seconds)])))
    usual = gaps[: int(USUAL_GAPS * len(gaps))]
    return max(SHORTEST_PAUSE, PAUSE_IN_GAPS * float(usual.mean()) if len(usual) else 0)


def episodes(rows: IntVector, seconds: FloatVector, pause: float | None = None) -> list[IntVector]:
    """Those of the rows that have a time, in order of it."""
    rows = rows[np.isfinite(seconds[rows])]
    rows = rows[np.argsort(seconds[rows], kind="stable")]
    cuts = np.flatnonzero(np.diff(seconds[rows]) > (pause or pause_of(seconds[rows])))
    return np.split(rows, cuts + 1) if len(rows) else []


def bursts(rows: IntVector, seconds: FloatVector) -> list[IntVector]:
    """The episodes or, where the rows have no times, all of them as one."""
    return episodes(rows, seconds) or [rows]
