"""A card of the review screen, and the parts that a row's and a group's have alike."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, IntVector, spell
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.explanations.explainer import Explanation, commonest
from ncrt_core.review.explanations.flow_lead import FlowLead
from ncrt_core.review.explanations.profiles import Reason
from ncrt_core.review.notes import Note
from ncrt_core.schema.shown_columns import context_columns, shown_cells
from ncrt_core.session.session import Session
from ncrt_core.session.views.finding_facts import FindingFacts
from ncrt_core.wording import cell_text

CONTEXT_SHOWN = 4  # columns beside each neighbour or member


@dataclass(frozen=True)
class Example:
    row: int
    tag: str  # this row, identical, typical or odd
    label: str
    cells: list[str]


@dataclass(frozen=True)
class Card:
    key: str  # a row's position, or a group's name
    label: str | None  # as it stands now
    flow: FlowLead  # the row, or a group's most typical one
    size: int = 1
    summary: str = ""
    values: list[str] = field(default_factory=list)  # a row's cells, column by column
    proposal: str | None = None  # what "accept" gives; never the label that it has
    lookalike: str | None = None  # a label that is one key away, though nothing proposes it
    status: str = ""
    verdict: str = ""  # the scan's view, in a sentence
    remarks: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    compared: tuple[str, str] = ("", "")  # the two classes in the reasons' histograms
    reasons: list[Reason] = field(default_factory=list)
    example_columns: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    places: list[list[float]] = field(default_factory=list)
    halves: list[str] = field(default_factory=list)  # classes with half of their rows here
    splittable: bool = False
    strays: dict[str, list[int]] = field(default_factory=dict)
    finding: FindingFacts | None = None  # for a row, only where it stands in for a proposal


def cell_texts(session: Session, rows: IntVector) -> pd.DataFrame:
    """Those rows' cells as text, indexed by position."""
    rows = np.unique(rows)
    frame = session.data.table.frame
    cells = frame.iloc[rows].astype(object)
    if start := session.data.fields.get("start"):
        cells[start] = shown_cells(session.data, start, rows).astype(object)
    texts = np.frompyfunc(cell_text, 1, 1)(cells.to_numpy())
    return pd.DataFrame(texts, index=rows, columns=frame.columns, dtype=object)


def label_of(session: Session, code: int) -> str | None:
    return None if code == UNLABELLED else session.decided.names[code]


def offer_for(session: Session, rows: IntVector, label: str | None) -> str | None:
    changes = label and session.decided.code(label) != commonest(session.decided.label[rows])
    return label if changes else None


def overlap_remark(session: Session, rows: IntVector, rival: int | None) -> list[str]:
    """Said of rows that keep their label because the columns cannot tell it from `rival`."""
    result, given = session.result, session.result.given[rows[0]]
    overlapping = {overlap.classes for overlap in result.overlaps}
    if rival is None or {given, rival} not in overlapping:
        return []
    if commonest(result.proposal[rows]) != given:
        return []
    return [f"These columns cannot tell {result.classes[given]} from {result.classes[rival]}."]


def compared_classes(
    result: ScanResult, rows: IntVector, explanation: Explanation
) -> tuple[str, str]:
    given, rival = commonest(result.given[rows]), explanation.rival
    return (*result.classes, NO_LABEL)[given], "" if rival is None else result.classes[rival]


def shared_parts(
    session: Session,
    rows: IntVector,
    explanation: Explanation,
    texts: pd.DataFrame,
    tags: list[str],
) -> dict:
    """The parts that a row's card and a group's have alike."""
    result, decided = session.result, session.decided
    why = [reason.feature for reason in explanation.reasons]
    columns = list(dict.fromkeys([*context_columns(session.data)[:CONTEXT_SHOWN], *why]))
    shown = np.concatenate([explanation.examples, explanation.odd])
    cells = texts.to_numpy()[
        np.ix_(texts.index.get_indexer(shown), [texts.columns.get_loc(name) for name in columns])
    ]
    labels = spell(decided.names, decided.label[shown], NO_LABEL)
    return {
        "label": label_of(session, commonest(decided.label[rows])),
        "compared": compared_classes(result, rows, explanation),
        "reasons": explanation.reasons,
        "example_columns": columns,
        "examples": [
            Example(*parts)
            for parts in zip(shown.tolist(), tags, labels, cells.tolist(), strict=True)
        ],
    }


def label_mix(names: tuple[str, ...], codes: IntVector) -> list[str]:
    """Such as "9 DoS" and "3 Benign", the commonest first."""
    counts = pd.Series(codes).value_counts()
    words = spell(names, counts.index.to_numpy(), NO_LABEL)
    return [f"{count:,} {word}" for count, word in zip(counts, words, strict=True)]
