"""Everything that the review screen shows about a row or a group."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, IntVector, spell
from ncrt_core.methods.triage import STATUS_WORDS, Status
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.review.decisions import Kind
from ncrt_core.review.explanations.describing import describe, find_strays
from ncrt_core.review.explanations.explainer import Explanation, commonest, explainer_for
from ncrt_core.review.explanations.flow_lead import FlowLead, flow_leads
from ncrt_core.review.explanations.profiles import Reason
from ncrt_core.review.explanations.verdicts import NO_VERDICT, row_verdict
from ncrt_core.review.group_parts import can_split, group_number, part_finding, part_rows
from ncrt_core.review.notes import Note, notes_on
from ncrt_core.schema.shown_columns import context_columns, shown_cells
from ncrt_core.session.session import Session
from ncrt_core.session.views.finding_facts import FindingFacts, finding_facts, of_rows
from ncrt_core.wording import cell_text, counted, listed
from ncrt_core.workspace.maps import load_map

CONTEXT_SHOWN = 4  # columns beside each neighbour or member
PLACES_SHOWN = 150
BLIND_EACH_SIDE = 4  # flows before and after; a spot check has little else to go by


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


def _texts(session: Session, rows: IntVector) -> pd.DataFrame:
    """Those rows' cells as text, indexed by position."""
    rows = np.unique(rows)
    frame = session.data.table.frame
    cells = frame.iloc[rows].astype(object)
    if start := session.data.fields.get("start"):
        cells[start] = shown_cells(session.data, start, rows).astype(object)
    texts = np.frompyfunc(cell_text, 1, 1)(cells.to_numpy())
    return pd.DataFrame(texts, index=rows, columns=frame.columns, dtype=object)


def _label(session: Session, code: int) -> str | None:
    return None if code == UNLABELLED else session.decided.names[code]


def blind_cards(session: Session, rows: IntVector) -> list[Card]:
    """For a spot check: the row and its label, with nothing of the scan's opinion."""
    texts, labels = _texts(session, rows), session.decided.label
    flows = flow_leads(session.data, session.decided, rows, each_side=BLIND_EACH_SIDE)
    notes = notes_on(session.history, [*rows[:, None]])
    return [
        Card(str(row), _label(session, labels[row]), flow, values=[*texts.loc[row]], notes=noted)
        for row, flow, noted in zip(rows.tolist(), flows, notes, strict=True)
    ]


def _offer(session: Session, rows: IntVector, label: str | None) -> str | None:
    changes = label and session.decided.code(label) != commonest(session.decided.label[rows])
    return label if changes else None


def _overlap_remark(session: Session, rows: IntVector, rival: int | None) -> list[str]:
    """Said of rows that keep their label because the columns cannot tell it from `rival`."""
    result, given = session.result, session.result.given[rows[0]]
    overlapping = {overlap.classes for overlap in result.overlaps}
    if rival is None or {given, rival} not in overlapping:
        return []
    if commonest(result.proposal[rows]) != given:
        return []
    return [f"These columns cannot tell {result.classes[given]} from {result.classes[rival]}."]


def _compared(result: ScanResult, rows: IntVector, explanation: Explanation) -> tuple[str, str]:
    given, rival = commonest(result.given[rows]), explanation.rival
    return (*result.classes, NO_LABEL)[given], "" if rival is None else result.classes[rival]


def _shared(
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
        "label": _label(session, commonest(decided.label[rows])),
        "compared": _compared(result, rows, explanation),
        "reasons": explanation.reasons,
        "example_columns": columns,
        "examples": [
            Example(*parts)
            for parts in zip(shown.tolist(), tags, labels, cells.tolist(), strict=True)
        ],
    }


def row_cards(session: Session, rows: IntVector) -> list[Card]:
    result, status = session.result, session.status
    explanations = explainer_for(result).at_rows(rows)
    texts = _texts(
        session, np.concatenate([rows, *(explanation.examples for explanation in explanations)])
    )
    layout = load_map(session.workspace, session.scan.id)
    duplicates = np.flatnonzero(np.isin(result.unique_row, result.unique_row[rows]))
    unique_row_of = result.unique_row[duplicates]
    weighs_labels = session.scan.settings.config.method == "combined"
    cards, notes = [], notes_on(session.history, [*rows[:, None]])
    flows = flow_leads(session.data, session.decided, rows)
    for row, explanation, flow, noted in zip(
        rows.tolist(), explanations, flows, notes, strict=True
    ):
        same = result.unique_row[explanation.examples] == result.unique_row[row]
        tags = ["this row", *("identical" if identical else "" for identical in same)]
        shown = replace(explanation, examples=np.append(row, explanation.examples))
        remarks = _duplicates_remark(
            session, row, duplicates[unique_row_of == result.unique_row[row]]
        )
        alone = np.array([row])
        remarks += _overlap_remark(session, alone, explanation.rival)
        proposal = _offer(session, alone, spell(result.labels, result.offered[alone])[0])
        if result.unlike is not None and result.unlike[row]:
            remarks.append("It is unlike any row of the reviewed table.")
        if (original := session.decided.original[row]) != session.decided.label[row]:
            remarks.append(f"The file has {_label(session, original) or 'no label'} here.")
        if session.data.held_out[row]:
            remarks.append("This row is held out: a change to it changes the test split.")
        card = Card(
            key=str(row),
            flow=flow,
            values=texts.to_numpy()[texts.index.get_loc(row)].tolist(),
            proposal=proposal,
            lookalike=None if proposal else _offer(session, alone, explanation.rival_label),
            status=STATUS_WORDS[status[row]],
            verdict=row_verdict(
                result, row, status[row], session.scan.thresholds, weighs_labels=weighs_labels
            ),
            remarks=remarks,
            notes=noted,
            places=layout.at(alone).tolist(),
            **_shared(session, alone, shown, texts, tags),
        )
        cards.append(_with_finding(session, row, card))
    return cards


def _with_finding(session: Session, row: int, card: Card) -> Card:
    """The scores take a flagged row for clean, so its card argues from the finding."""
    result, number = session.result, int(session.result.group[row])
    finding = result.finding_of(number)
    if finding is None or finding.restates_scores:
        return card
    if not result.flagged[row] or session.status[row] == Status.NOISY:
        return replace(card, remarks=[*card.remarks, f"In finding {number}: {finding.summary}"])
    explanation = explainer_for(result).at_finding(part_rows(result, str(number)), finding)
    original = session.decided.names[session.decided.original[row]]
    return replace(
        card,
        finding=finding_facts(number, finding),
        proposal=_offer(session, np.array([row]), finding.relabel(original) or None),
        lookalike=None,
        verdict=f"One of {finding.summary}",
        compared=_compared(result, part_rows(result, str(number)), explanation),
        reasons=explanation.reasons,
    )


def _mix(names: tuple[str, ...], codes: IntVector) -> list[str]:
    """Such as "9 DoS" and "3 Benign", the commonest first."""
    counts = pd.Series(codes).value_counts()
    words = spell(names, counts.index.to_numpy(), NO_LABEL)
    return [f"{count:,} {word}" for count, word in zip(counts, words, strict=True)]


def _family_remarks(session: Session, rows: IntVector) -> list[str]:
    """Where a scan tells families apart, one group can hold several detailed labels."""
    result = session.result
    moved = rows[result.proposal[rows] != result.given[rows]]
    mixes = {
        "Labelled": _mix(session.decided.names, session.decided.label[rows]),
        "Proposed row by row": _mix(result.labels, result.offered[moved]),
    }
    return [f"{words}: {listed(mix, 4)}" for words, mix in mixes.items() if len(mix) > 1]


def _duplicates_remark(session: Session, row: int, duplicates: IntVector) -> list[str]:
    if len(duplicates) == 1:
        return []
    mix = _mix(session.decided.names, session.decided.label[duplicates])
    conflicting = len(mix) > 1 and session.status[row] == Status.HARD
    ending = " These columns cannot tell them apart." * bool(conflicting)
    return [f"One of {len(duplicates):,} identical rows: {listed(mix)}.{ending}"]


def _group_verdict(session: Session, rows: IntVector) -> str:
    if not session.result.has_verdicts:
        return NO_VERDICT
    if doubted := int((session.status[rows] != Status.CLEAN).sum()):
        return f"The scan doubts {doubted:,} of {counted(len(rows), 'row')}."
    return "Row by row they look clean, since they vouch for each other."


def group_cards(session: Session, parts: list[tuple[str, IntVector]]) -> list[Card]:
    result, decided = session.result, session.decided
    layout = load_map(session.workspace, session.scan.id)
    class_sizes = np.bincount(decided.label[decided.kind != Kind.DROP] + 1)
    cards, notes = [], notes_on(session.history, [rows for _, rows in parts])
    explainer, findings = explainer_for(result), [part_finding(result, name) for name, _ in parts]
    explanations = [
        explainer.at_finding(rows, finding) if finding else explainer.at_group(rows)
        for (_, rows), finding in zip(parts, findings, strict=True)
    ]
    typical = np.array([explanation.examples[0] for explanation in explanations], dtype=int)
    flows = flow_leads(session.data, decided, typical)
    for (name, rows), finding, explanation, flow, noted in zip(
        parts, findings, explanations, flows, notes, strict=True
    ):
        texts = _texts(session, np.concatenate([explanation.examples, explanation.odd]))
        tags = ["typical"] * len(explanation.examples) + ["odd"] * len(explanation.odd)
        codes, counts = np.unique(decided.label[rows], return_counts=True)
        halved = codes[(codes != UNLABELLED) & (2 * counts >= class_sizes[codes + 1])]
        phrases = describe(session.data, rows) or [
            f"{r.feature} {r.value}" for r in explanation.reasons
        ]
        offer = _offer(session, rows, explanation.rival_label)
        overlap = _overlap_remark(session, rows, explanation.rival)
        card = Card(
            key=name,
            flow=flow,
            size=len(rows),
            summary=", ".join(phrases),
            proposal=None if overlap else offer,
            lookalike=offer if overlap else None,
            status=STATUS_WORDS[commonest(session.status[rows])],
            verdict=_group_verdict(session, rows),
            places=layout.at(rows[:: 1 + len(rows) // PLACES_SHOWN]).tolist(),
            halves=list(spell(decided.names, halved)),
            remarks=overlap + _family_remarks(session, rows),
            notes=noted,
            strays=find_strays(session.data, rows),
            splittable=can_split(result, rows),
            **_shared(session, rows, explanation, texts, tags),
        )
        if finding:
            left = of_rows(session, finding, rows)
            facts = finding_facts(group_number(name), left)
            card = replace(
                card, finding=facts, proposal=finding.new_label or None, lookalike=None, remarks=[]
            )
        cards.append(card)
    return cards
