"""Everything that the review screen shows about a row or a group."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, IntVector, spell
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.overlap import training_overlaps
from ncrt_core.pipeline.report import STATUS_WORDS
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.review.explanations.describing import describe, find_strays
from ncrt_core.review.explanations.explainer import Look, commonest, lens_for
from ncrt_core.review.explanations.profiles import Reason
from ncrt_core.review.explanations.verdicts import row_verdict
from ncrt_core.review.group_parts import can_split
from ncrt_core.review.notes import Note, notes_on
from ncrt_core.schema.flow_fields import context_columns, find_landmarks, readable
from ncrt_core.session.session import Desk
from ncrt_core.wording import cell_text, counted, listed
from ncrt_core.workspace.maps import load_map

CONTEXT_SHOWN = 4  # columns beside each neighbour or member
PLACES_SHOWN = 150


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
    halves: str | None = None  # a class that would lose half its rows if these left it
    splittable: bool = False
    strays: dict[str, list[int]] = field(default_factory=dict)


def _texts(desk: Desk, rows: IntVector) -> pd.DataFrame:
    """Those rows' cells as text, indexed by position."""
    rows = np.unique(rows)
    frame, marks = desk.data.table.frame, find_landmarks(desk.data)
    cells = frame.iloc[rows].astype(object)
    if marks.time:
        cells[marks.time] = readable(desk.data, marks.time, rows).astype(object)
    texts = np.frompyfunc(cell_text, 1, 1)(cells.to_numpy())
    return pd.DataFrame(texts, index=rows, columns=frame.columns, dtype=object)


def _label(desk: Desk, code: int) -> str | None:
    return None if code == UNLABELLED else desk.decided.names[code]


def blind_cards(desk: Desk, rows: IntVector) -> list[Card]:
    """For a spot check: the row and its label, with nothing of the scan's opinion."""
    texts, labels = _texts(desk, rows), desk.decided.label
    return [
        Card(str(row), _label(desk, labels[row]), values=texts.loc[row].tolist(), notes=notes)
        for row, notes in zip(rows.tolist(), notes_on(desk.history, [*rows[:, None]]), strict=True)
    ]


def _offer(desk: Desk, rows: IntVector, label: str | None) -> str | None:
    changes = label and desk.decided.code(label) != commonest(desk.decided.label[rows])
    return label if changes else None


def _overlap_remark(desk: Desk, rows: IntVector, rival: int | None) -> list[str]:
    """Said of rows that keep their label because the columns cannot tell it from `rival`."""
    findings, given = desk.findings, desk.findings.given[rows[0]]
    overlapping = {overlap.classes for overlap in training_overlaps(findings, desk.data)}
    if rival is None or {given, rival} not in overlapping:
        return []
    if commonest(findings.evidence.proposal[rows]) != given:
        return []
    return [f"These columns cannot tell {findings.classes[given]} from {findings.classes[rival]}."]


def _shared(desk: Desk, rows: IntVector, look: Look, texts: pd.DataFrame, tags: list[str]) -> dict:
    """The parts that a row's card and a group's have alike."""
    findings, decided = desk.findings, desk.decided
    why = [reason.feature for reason in look.reasons]
    columns = list(dict.fromkeys([*context_columns(desk.data)[:CONTEXT_SHOWN], *why]))
    shown = np.concatenate([look.examples, look.odd])
    cells = texts.to_numpy()[
        np.ix_(texts.index.get_indexer(shown), [texts.columns.get_loc(name) for name in columns])
    ]
    labels = spell(decided.names, decided.label[shown], NO_LABEL)
    given = spell(findings.classes, findings.given[rows[:1]], NO_LABEL)[0]
    return {
        "label": _label(desk, commonest(decided.label[rows])),
        "compared": (given, "" if look.rival is None else findings.classes[look.rival]),
        "reasons": look.reasons,
        "example_columns": columns,
        "examples": [
            Example(*parts)
            for parts in zip(shown.tolist(), tags, labels, cells.tolist(), strict=True)
        ],
    }


def row_cards(desk: Desk, rows: IntVector) -> list[Card]:
    findings, status = desk.findings, desk.status
    looks = lens_for(desk.data, findings).at_rows(rows)
    texts = _texts(desk, np.concatenate([rows, *(look.examples for look in looks)]))
    places = load_map(desk.workspace, desk.scan.id).places
    twins = np.flatnonzero(np.isin(findings.twin, findings.twin[rows]))
    twin_of = findings.twin[twins]
    weighs_labels = desk.scan.settings.recipe.method == "combined"
    cards, notes = [], notes_on(desk.history, [*rows[:, None]])
    for row, look, noted in zip(rows.tolist(), looks, notes, strict=True):
        same = findings.twin[look.examples] == findings.twin[row]
        tags = ["this row", *("identical" if identical else "" for identical in same)]
        shown = replace(look, examples=np.append(row, look.examples))
        remarks = _twin_remark(desk, row, twins[twin_of == findings.twin[row]])
        alone = np.array([row])
        remarks += _overlap_remark(desk, alone, look.rival)
        proposal = _offer(desk, alone, findings.labels[findings.offered[row]])
        if findings.unlike is not None and findings.unlike[row]:
            remarks.append("It is unlike any row of the reviewed table.")
        if (original := desk.decided.original[row]) != desk.decided.label[row]:
            remarks.append(f"The file has {_label(desk, original) or 'no label'} here.")
        if desk.data.held_out[row]:
            remarks.append("This row is held out: a change to it changes the test split.")
        cards.append(
            Card(
                key=str(row),
                values=texts.to_numpy()[texts.index.get_loc(row)].tolist(),
                proposal=proposal,
                lookalike=None if proposal else _offer(desk, alone, look.rival_label),
                status=STATUS_WORDS[status[row]],
                verdict=row_verdict(
                    findings, row, status[row], desk.scan.thresholds, weighs_labels=weighs_labels
                ),
                remarks=remarks,
                notes=noted,
                places=places[[row]].astype(float).round(4).tolist(),
                **_shared(desk, alone, shown, texts, tags),
            )
        )
    return cards


def _mix(names: tuple[str, ...], codes: IntVector) -> list[str]:
    """Such as "9 DoS" and "3 Benign", the commonest first."""
    counts = pd.Series(codes).value_counts()
    words = spell(names, counts.index.to_numpy(), NO_LABEL)
    return [f"{count:,} {word}" for count, word in zip(counts, words, strict=True)]


def _family_remarks(desk: Desk, rows: IntVector) -> list[str]:
    """Where a scan tells families apart, one group can hold several detailed labels."""
    findings = desk.findings
    moved = rows[findings.evidence.proposal[rows] != findings.given[rows]]
    mixes = {
        "Labelled": _mix(desk.decided.names, desk.decided.label[rows]),
        "Proposed row by row": _mix(findings.labels, findings.offered[moved]),
    }
    return [f"{words}: {listed(mix, 4)}" for words, mix in mixes.items() if len(mix) > 1]


def _twin_remark(desk: Desk, row: int, twins: IntVector) -> list[str]:
    if len(twins) == 1:
        return []
    mix = _mix(desk.decided.names, desk.decided.label[twins])
    tangled = len(mix) > 1 and desk.status[row] == Status.HARD
    ending = " These columns cannot tell them apart." * bool(tangled)
    return [f"One of {len(twins):,} identical rows: {listed(mix)}.{ending}"]


def group_cards(desk: Desk, parts: list[tuple[str, IntVector]]) -> list[Card]:
    findings, decided = desk.findings, desk.decided
    places = load_map(desk.workspace, desk.scan.id).places
    class_sizes = np.bincount(decided.label[decided.kind != Kind.DROP] + 1)
    cards, notes = [], notes_on(desk.history, [rows for _, rows in parts])
    for (name, rows), noted in zip(parts, notes, strict=True):
        look = lens_for(desk.data, findings).at_group(rows)
        texts = _texts(desk, np.concatenate([look.examples, look.odd]))
        tags = ["typical"] * len(look.examples) + ["odd"] * len(look.odd)
        codes, counts = np.unique(decided.label[rows], return_counts=True)
        halved = codes[(codes != UNLABELLED) & (2 * counts >= class_sizes[codes + 1])]
        phrases = describe(desk.data, rows) or [f"{r.feature} {r.value}" for r in look.reasons]
        doubted = int((desk.status[rows] != Status.CLEAN).sum())
        offer = _offer(desk, rows, look.rival_label)
        overlap = _overlap_remark(desk, rows, look.rival)
        cards.append(
            Card(
                key=name,
                size=len(rows),
                summary=", ".join(phrases),
                proposal=None if overlap else offer,
                lookalike=offer if overlap else None,
                status=STATUS_WORDS[commonest(desk.status[rows])],
                verdict=f"The scan doubts {doubted:,} of {counted(len(rows), 'row')}."
                if doubted
                else "Row by row they look clean, since they vouch for each other.",
                places=places[rows[:: 1 + len(rows) // PLACES_SHOWN]]
                .astype(float)
                .round(4)
                .tolist(),
                halves=listed(list(spell(decided.names, halved))) or None,
                remarks=overlap + _family_remarks(desk, rows),
                notes=noted,
                strays=find_strays(desk.data, rows),
                splittable=can_split(findings, rows),
                **_shared(desk, rows, look, texts, tags),
            )
        )
    return cards
