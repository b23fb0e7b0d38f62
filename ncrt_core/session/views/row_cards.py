"""Cards for single rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ncrt_core.arrays import IntVector, spell
from ncrt_core.methods.triage import STATUS_WORDS, Status
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.explanations.explainer import explainer_for
from ncrt_core.review.explanations.flow_lead import flow_leads
from ncrt_core.review.explanations.profiles import Reason
from ncrt_core.review.explanations.verdicts import row_verdict
from ncrt_core.review.group_parts import part_rows
from ncrt_core.review.notes import notes_on
from ncrt_core.session.session import Session
from ncrt_core.session.views.cards import (
    Card,
    cell_texts,
    compared_classes,
    label_mix,
    label_of,
    offer_for,
    overlap_remark,
    shared_parts,
)
from ncrt_core.session.views.finding_facts import finding_facts
from ncrt_core.wording import listed
from ncrt_core.workspace.maps import load_map

BLIND_EACH_SIDE = 4  # flows before and after; a spot check has little else to go by

Charts = tuple[tuple[str, str], list[Reason]]  # as `Card.compared` and `Card.reasons`


def blind_cards(session: Session, rows: IntVector) -> list[Card]:
    """For a spot check: the row and its label, with nothing of the scan's opinion."""
    texts, labels = cell_texts(session, rows), session.decided.label
    flows = flow_leads(session.data, session.decided, rows, each_side=BLIND_EACH_SIDE)
    notes = notes_on(session.history, [*rows[:, None]])
    return [
        Card(str(row), label_of(session, labels[row]), flow, values=[*texts.loc[row]], notes=noted)
        for row, flow, noted in zip(rows.tolist(), flows, notes, strict=True)
    ]


def row_cards(session: Session, rows: IntVector) -> list[Card]:
    result, status = session.result, session.status
    explanations = explainer_for(result).at_rows(rows)
    texts = cell_texts(
        session, np.concatenate([rows, *(explanation.examples for explanation in explanations)])
    )
    layout = load_map(session.workspace, session.scan.id)
    duplicates = np.flatnonzero(np.isin(result.unique_row, result.unique_row[rows]))
    unique_row_of = result.unique_row[duplicates]
    weighs_labels = session.scan.settings.config.method == "combined"
    cards, notes = [], notes_on(session.history, [*rows[:, None]])
    flows = flow_leads(session.data, session.decided, rows)
    charts = cache(partial(_finding_charts, result))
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
        remarks += overlap_remark(session, alone, explanation.rival)
        proposal = offer_for(session, alone, spell(result.labels, result.offered[alone])[0])
        if result.unlike is not None and result.unlike[row]:
            remarks.append("It is unlike any row of the reviewed table.")
        if (original := session.decided.original[row]) != session.decided.label[row]:
            remarks.append(f"The file has {label_of(session, original) or 'no label'} here.")
        if session.data.held_out[row]:
            remarks.append("This row is held out: a change to it changes the test split.")
        card = Card(
            key=str(row),
            flow=flow,
            values=texts.to_numpy()[texts.index.get_loc(row)].tolist(),
            proposal=proposal,
            lookalike=None if proposal else offer_for(session, alone, explanation.rival_label),
            status=STATUS_WORDS[status[row]],
            verdict=row_verdict(
                result, row, status[row], session.scan.thresholds, weighs_labels=weighs_labels
            ),
            remarks=remarks,
            notes=noted,
            places=layout.at(alone).tolist(),
            **shared_parts(session, alone, shown, texts, tags),
        )
        cards.append(_with_finding(session, row, card, charts))
    return cards


def _finding_charts(result: ScanResult, number: int) -> Charts:
    rows = part_rows(result, str(number))
    explanation = explainer_for(result).at_group(rows, result.finding_of(number))
    return compared_classes(result, rows, explanation), explanation.reasons


def _with_finding(session: Session, row: int, card: Card, charts: Callable[[int], Charts]) -> Card:
    """The scores take a flagged row for clean, so its card argues from the finding."""
    result, number = session.result, int(session.result.group[row])
    finding = result.finding_of(number)
    if finding is None or finding.restates_scores:
        return card
    if not result.flagged[row] or session.status[row] == Status.NOISY:
        return replace(card, remarks=[*card.remarks, f"In finding {number}: {finding.summary}"])
    compared, reasons = charts(number)
    original = session.decided.names[session.decided.original[row]]
    return replace(
        card,
        finding=finding_facts(number, finding),
        proposal=offer_for(session, np.array([row]), finding.relabel(original) or None),
        lookalike=None,
        verdict=finding.summary,
        compared=compared,
        reasons=reasons,
    )


def _duplicates_remark(session: Session, row: int, duplicates: IntVector) -> list[str]:
    if len(duplicates) == 1:
        return []
    mix = label_mix(session.decided.names, session.decided.label[duplicates])
    conflicting = len(mix) > 1 and session.status[row] == Status.HARD
    ending = " These columns cannot tell them apart." * bool(conflicting)
    return [f"One of {len(duplicates):,} identical rows: {listed(mix)}.{ending}"]
