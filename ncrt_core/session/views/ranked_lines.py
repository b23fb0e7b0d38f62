"""The ranked table: every finding, and then the first of the other groups."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.findings.catalogue import TITLES
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.decisions import SETS_LABEL, Kind
from ncrt_core.review.explanations.describing import describe
from ncrt_core.review.explanations.explainer import commonest
from ncrt_core.review.group_parts import part_rows
from ncrt_core.session.session import Session
from ncrt_core.wording import counted, listed

GROUPS_LISTED = 20
OUTCOMES = {Kind.KEEP: "kept", Kind.DROP: "dropped", Kind.UNSURE: "unsure"}
SORTS: dict[str, Callable[["RankedLine"], Any]] = {
    "rank": lambda line: line.number,
    "check": lambda line: line.title,
    "rows": lambda line: -line.rows,
    "strength": lambda line: -(line.strength or 0),
}


@dataclass(frozen=True)
class RankedLine:
    number: int  # its group
    title: str
    summary: str
    rows: int
    waiting: int  # of those rows
    strength: float | None = None
    is_strong: bool = False
    suggested: str = ""
    decided: str = ""  # what became of its other rows


def finding_lines(session: Session, waiting: BoolVector) -> list[RankedLine]:
    """Best first, decided or not."""
    return [
        RankedLine(
            number=number,
            title=TITLES[finding.kind],
            summary=finding.summary,
            rows=finding.rows,
            waiting=int(waiting[part_rows(session.result, str(number))].sum()),
            strength=finding.strength,
            is_strong=finding.is_strong,
            suggested=finding.suggested,
            decided=_decided_words(session, number),
        )
        for number, finding in enumerate(session.result.ranked_findings or ())
        if finding.rows
    ]


def ranked_lines(
    session: Session, waiting: BoolVector, sort: str = "rank", *, reverse: bool = False
) -> tuple[list[RankedLine], list[int]]:
    """The lines, with the strong ones on top in any order, and the open groups that have none."""
    result = session.result
    counts, first = np.bincount(result.group[waiting]), len(result.ranked_findings or ())
    groups = (first + np.flatnonzero(counts[first:])).tolist()
    lines = [line for line in finding_lines(session, waiting) if line.waiting or line.decided]
    for number in groups[:GROUPS_LISTED]:
        rows = len(part_rows(result, str(number)))
        lines.append(
            RankedLine(number, "Group", _group_summaries(result)(number), rows, int(counts[number]))
        )
    lines.sort(key=SORTS[sort], reverse=reverse)
    return sorted(lines, key=lambda line: not line.is_strong), groups[GROUPS_LISTED:]


@lru_cache(maxsize=2)
def _group_summaries(result: ScanResult) -> Callable[[int], str]:
    """By scan, so that an old one is not kept in memory for the sake of its words."""
    return cache(partial(_group_summary, result))


def _group_summary(result: ScanResult, number: int) -> str:
    rows = part_rows(result, str(number))
    given = commonest(result.given[rows])
    label = "with no label" if given == UNLABELLED else f"labelled {result.classes[given]}"
    phrases = ", ".join(describe(result.data, rows))
    return f"{counted(len(rows), 'flow')} {label}" + f": {phrases}" * bool(phrases)


def _decided_words(session: Session, number: int) -> str:
    decided, rows = session.decided, part_rows(session.result, str(number))
    rows = rows[~decided.undecided[rows]]
    is_relabelled = np.isin(decided.kind[rows], SETS_LABEL)
    kinds = pd.Series(np.where(is_relabelled, Kind.RELABEL, decided.kind[rows]))
    labels, outcomes = np.unique(decided.label[rows[is_relabelled]]), []
    for kind, count in kinds.value_counts().items():
        words = OUTCOMES.get(kind) or f"now {listed([decided.names[code] for code in labels], 2)}"
        outcomes.append(words if count == len(rows) else f"{count:,} {words}")
    return ", ".join(outcomes)
