"""Pairs of classes that a table's columns cannot tell apart, and the sentence that says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.methods.triage import Evidence
from ncrt_core.pipeline.result import Findings
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import counted

MIN_ROWS, MIN_SHARE = 10, 0.05  # of a label's rows
PAIRS_NAMED = 6
ENOUGH_ANSWERS = 30  # row decisions, for a rescan to tell noise from overlap


@dataclass(frozen=True)
class Overlap:
    classes: frozenset[int]  # two
    rows: int  # of either, that keep their label although they look like the other


def kept_among(given: IntVector, evidence: Evidence) -> IntVector:
    """For a row that keeps its label, the class that it looks like. For any other, its label."""
    return np.where(evidence.proposal == given, evidence.lookalike, given)


def count_pairs(given: IntVector, among: IntVector) -> pd.Series:
    """Rows by label and `kept_among`. The counts of a table's parts add up."""
    return pd.DataFrame({"given": given, "among": among})[given != UNLABELLED].value_counts()


def find_overlaps(counts: pd.Series) -> list[Overlap]:
    """The largest comes first."""
    of_label = counts.groupby(level="given").transform("sum")
    marked = counts.index[(counts >= MIN_ROWS) & (counts >= MIN_SHARE * of_label)]
    pairs = sorted({(min(pair), max(pair)) for pair in marked if pair[0] != pair[1]})
    overlaps = [
        Overlap(frozenset(pair), int(counts.get(pair, 0) + counts.get(pair[::-1], 0)))
        for pair in pairs
    ]
    return sorted(overlaps, key=lambda overlap: -overlap.rows)


@lru_cache(maxsize=2)
def training_overlaps(findings: Findings, data: LabelledTable) -> list[Overlap]:
    among, rows = kept_among(findings.given, findings.evidence), ~data.held_out
    return find_overlaps(count_pairs(findings.given[rows], among[rows]))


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


def in_overlap(findings: Findings, overlaps: Sequence[Overlap]) -> BoolVector:
    """The rows that the sentence counts."""
    size = len(findings.classes) + 1  # the last stands for no label
    marked = np.zeros((size, size), dtype=bool)
    for first, second in (overlap.classes for overlap in overlaps):
        marked[first, second] = marked[second, first] = True
    return marked[findings.given, kept_among(findings.given, findings.evidence)]
