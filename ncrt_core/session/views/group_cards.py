"""Cards for findings and other groups."""

from dataclasses import replace

import numpy as np

from ncrt_core.arrays import UNLABELLED, IntVector, spell
from ncrt_core.methods.triage import STATUS_WORDS, Status
from ncrt_core.review.decisions import Kind
from ncrt_core.review.explanations.describing import describe, find_strays
from ncrt_core.review.explanations.explainer import Explanation, commonest, explainer_for
from ncrt_core.review.explanations.flow_lead import flow_leads
from ncrt_core.review.explanations.verdicts import NO_VERDICT
from ncrt_core.review.group_parts import can_split, group_number, part_finding
from ncrt_core.review.notes import notes_on
from ncrt_core.session.session import Session
from ncrt_core.session.views.cards import (
    Card,
    cell_texts,
    label_mix,
    offer_for,
    overlap_remark,
    shared_parts,
)
from ncrt_core.session.views.finding_facts import finding_facts, of_rows
from ncrt_core.wording import counted, listed
from ncrt_core.workspace.maps import load_map

PLACES_SHOWN = 150


def _family_remarks(session: Session, rows: IntVector) -> list[str]:
    """Where a scan tells families apart, one group can hold several detailed labels."""
    result = session.result
    moved = rows[result.proposal[rows] != result.given[rows]]
    mixes = {
        "Labelled": label_mix(session.decided.names, session.decided.label[rows]),
        "Proposed row by row": label_mix(result.labels, result.offered[moved]),
    }
    return [f"{words}: {listed(mix, 4)}" for words, mix in mixes.items() if len(mix) > 1]


def _group_verdict(session: Session, rows: IntVector) -> str:
    if not session.result.has_verdicts:
        return NO_VERDICT
    if doubted := int((session.status[rows] != Status.CLEAN).sum()):
        return f"The scan doubts {doubted:,} of {counted(len(rows), 'row')}."
    return "Row by row they look clean, as a block with one wrong label would too."


def _with_offer(session: Session, rows: IntVector, explanation: Explanation, card: Card) -> Card:
    offer = offer_for(session, rows, explanation.rival_label)
    overlap = overlap_remark(session, rows, explanation.rival)
    return replace(
        card,
        proposal=None if overlap else offer,
        lookalike=offer if overlap else None,
        remarks=overlap + _family_remarks(session, rows),
    )


def group_cards(session: Session, parts: list[tuple[str, IntVector]]) -> list[Card]:
    result, decided = session.result, session.decided
    layout = load_map(session.workspace, session.scan.id)
    class_sizes = np.bincount(decided.label[decided.kind != Kind.DROP] + 1)
    cards, notes = [], notes_on(session.history, [rows for _, rows in parts])
    explainer, findings = explainer_for(result), [part_finding(result, name) for name, _ in parts]
    explanations = [
        explainer.at_group(rows, finding)
        for (_, rows), finding in zip(parts, findings, strict=True)
    ]
    typical = np.array([explanation.examples[0] for explanation in explanations], dtype=int)
    flows = flow_leads(session.data, decided, typical)
    for (name, rows), finding, explanation, flow, noted in zip(
        parts, findings, explanations, flows, notes, strict=True
    ):
        texts = cell_texts(session, np.concatenate([explanation.examples, explanation.odd]))
        tags = ["typical"] * len(explanation.examples) + ["odd"] * len(explanation.odd)
        codes, counts = np.unique(decided.label[rows], return_counts=True)
        halved = codes[(codes != UNLABELLED) & (2 * counts >= class_sizes[codes + 1])]
        phrases = describe(session.data, rows) or [
            f"{r.feature} {r.value}" for r in explanation.reasons
        ]
        card = Card(
            key=name,
            flow=flow,
            size=len(rows),
            summary=", ".join(phrases),
            status=STATUS_WORDS[commonest(session.status[rows])],
            verdict=_group_verdict(session, rows),
            places=layout.at(rows[:: 1 + len(rows) // PLACES_SHOWN]).tolist(),
            halves=list(spell(decided.names, halved)),
            notes=noted,
            strays=find_strays(session.data, rows),
            splittable=can_split(result, rows),
            **shared_parts(session, rows, explanation, texts, tags),
        )
        if finding:
            facts = finding_facts(group_number(name), of_rows(session, finding, rows))
            card = replace(card, finding=facts, proposal=finding.new_label or None)
        else:
            card = _with_offer(session, rows, explanation, card)
        cards.append(card)
    return cards
