"""Pairs of classes that a table's columns cannot tell apart, and the sentence that says so."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ncrt_core.wording import counted

MIN_ROWS, MIN_SHARE = 10, 0.05  # of a label's rows
PAIRS_NAMED = 6
ENOUGH_ANSWERS = 30  # row decisions, for a rescan to tell noise from overlap


@dataclass(frozen=True)
class Overlap:
    classes: frozenset[int]  # two
    rows: int  # of either, that keep their label although they look like the other


def find_overlaps(counts: pd.Series) -> list[Overlap]:
    """From `ScanResult.pair_counts`. The largest comes first."""
    of_label = counts.groupby(level="given").transform("sum")
    marked = counts.index[(counts >= MIN_ROWS) & (counts >= MIN_SHARE * of_label)]
    pairs = sorted({(min(pair), max(pair)) for pair in marked if pair[0] != pair[1]})
    overlaps = [
        Overlap(frozenset(pair), int(counts.get(pair, 0) + counts.get(pair[::-1], 0)))
        for pair in pairs
    ]
    return sorted(overlaps, key=lambda overlap: -overlap.rows)


def overlap_sentence(overlaps: Sequence[Overlap], classes: Sequence[str]) -> str | None:
    if not overlaps:
        return None
    pairs = [" from ".join(classes[c] for c in sorted(o.classes)) for o in overlaps[:PAIRS_NAMED]]
    if more := len(overlaps[PAIRS_NAMED:]):
        pairs.append(f"the classes of {counted(more, 'other pair')} apart")
    rows = counted(sum(overlap.rows for overlap in overlaps), "row")
    return (
        f"These columns cannot tell {', or '.join(pairs)}, so {rows} that look like the other "
        "class keep their labels."
    )


def how_to_settle(rescan: str) -> str:
    return f"If you doubt them, decide about {ENOUGH_ANSWERS} one by one, and {rescan}."
