"""Putting the checks' candidates in order, and giving each row to the first that holds it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import msgspec
import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.findings import disputes
from ncrt_core.findings.checks import lookalikes
from ncrt_core.findings.opinion_record import OpinionRecord
from ncrt_core.findings.sample import FEWEST_ROWS, Candidate, Sample, ScannedRows
from ncrt_core.findings.strength import Weighing, odds

NO_FINDING = -1
LEAST_STRENGTH = 0.15
LEAST_NEW = 0.25  # of a candidate's rows. With fewer, an earlier finding has told its story.
MOST_FINDINGS = 40
ENOUGH_ROWS = 20  # for a pattern not to be chance
CLEARLY_STRONGER = 1.5  # times the odds
UNDECIDABLE = 0.3
NO_ROWS = np.zeros(0, dtype=int)

Held = dict[Candidate, IntVector]


class Ranking(NamedTuple):
    candidates: list[Candidate]
    opinion_agreement: float | None  # with the labels that no strong finding doubts


def rank(candidates: Sequence[Candidate], sample: Sample) -> Ranking:
    held, agreement = _with_rows(candidates, sample), None
    if sample.rows.opinion:
        strong = [
            rows
            for c, rows in held.items()
            if c.finding.is_strong and not c.finding.restates_scores
        ]
        record = OpinionRecord(sample, sample.mask(np.concatenate([NO_ROWS, *strong])))
        opinion = disputes.Disputes(sample, record)
        held = {_weighed(c, opinion.supported(c.finding, rows)): rows for c, rows in held.items()}
        held, agreement = held | _with_rows(opinion.candidates(), sample), record.agreement
    held = {c: rows for c, rows in held.items() if c.finding.strength >= LEAST_STRENGTH}
    return Ranking(_with_own_ids(_in_order(_settle_accusations(held, sample), sample)), agreement)


def _with_rows(candidates: Iterable[Candidate], sample: Sample) -> Held:
    found = ((c, np.flatnonzero(c.rows_in(sample.rows))) for c in candidates)
    return {_tempered(c, len(rows)): rows for c, rows in found if len(rows)}


def _in_order(held: Held, sample: Sample) -> list[Candidate]:
    """Strong ones first, and then by the wrong labels that each should add, the surer sooner.

    A check names a cause and gives a rule, so its strong finding comes before an opinion's.
    """
    taken = np.zeros(len(sample.label), dtype=bool)
    ranked: list[Candidate] = []

    def priority(candidate: Candidate) -> tuple[bool, bool, float]:
        finding = candidate.finding
        explains = finding.is_strong and finding.kind != disputes.KIND
        return finding.is_strong, explains, new[candidate] * finding.strength**2

    while len(ranked) < MOST_FINDINGS:
        new = {candidate: int((~taken[rows]).sum()) for candidate, rows in held.items()}
        held = {
            c: rows
            for c, rows in held.items()
            if new[c] >= max(FEWEST_ROWS, LEAST_NEW * len(rows) * (c.finding.kind != disputes.KIND))
            and not _rests_on(c, taken, sample)
        }
        if not held:
            break
        ranked.append(best := max(held, key=priority))
        taken[held.pop(best)] = True
    return ranked


def _with_own_ids(ranked: list[Candidate]) -> list[Candidate]:
    """Where one cause gives several findings, such as two bursts, the later ones are numbered."""
    seen: Counter[str] = Counter()
    numbered = []
    for candidate in ranked:
        finding = candidate.finding
        number = (str(seen[finding.id] + 1),) * (finding.id in seen)
        numbered.append(revised(candidate, about=finding.about + number))
        seen[finding.id] += 1
    return numbered


def owners(ranked: Sequence[Candidate], rows: ScannedRows) -> IntVector:
    """For each row, the place of the first finding that holds it, or NO_FINDING."""
    owner = np.full(len(rows.label), NO_FINDING, dtype=np.int32)
    for place, candidate in reversed(list(enumerate(ranked))):
        owner[candidate.rows_in(rows)] = place
    return owner


def revised(candidate: Candidate, **changes: object) -> Candidate:
    return replace(candidate, finding=msgspec.structs.replace(candidate.finding, **changes))


def _rests_on(candidate: Candidate, doubted: BoolVector, sample: Sample) -> bool:
    """Likeness to a class is no evidence once most of that class is itself in doubt."""
    finding = candidate.finding
    if finding.kind != lookalikes.KIND:
        return False
    return bool(doubted[sample.label == sample.names.index(finding.true_label)].mean() > 0.5)


def _tempered(candidate: Candidate, rows: int) -> Candidate:
    finding = candidate.finding
    if rows >= ENOUGH_ROWS or finding.restates_scores:
        return candidate
    weighing = Weighing(odds(finding.strength), list(finding.evidence))
    weighing.add(True, (rows / ENOUGH_ROWS) ** 2, "So few flows may fit by chance.")
    return _weighed(candidate, weighing)


def _weighed(candidate: Candidate, weighing: Weighing) -> Candidate:
    """No new fact lowers the scan's own figure, which may exceed any that facts can give."""
    finding = candidate.finding
    strength = max(weighing.strength, finding.strength * finding.restates_scores)
    return revised(candidate, strength=strength, evidence=weighing.evidence)


def _settle_accusations(held: Held, sample: Sample) -> Held:
    """Where two attacks each have rows that seem to be the other's, a swap would be a guess.

    Only one that is clearly the stronger stands, and then the other was its echo.
    """
    accused = {
        candidate: sample.names[label]
        for candidate, rows in held.items()
        if not candidate.finding.restates_scores
        and candidate.finding.kind != disputes.KIND
        and sample.attack_labels[label := sample.label[rows[0]]]
    }
    settled = dict(held)
    for (one, own), (other, theirs) in permutations(accused.items(), 2):
        is_mutual = one.finding.true_label == theirs and other.finding.true_label == own
        ratio = odds(one.finding.strength) / odds(other.finding.strength)
        if not is_mutual or one not in settled or ratio >= CLEARLY_STRONGER:
            continue
        rows = settled.pop(one)
        if ratio > 1 / CLEARLY_STRONGER:
            undecided = revised(
                one,
                claim=f"cannot be told apart from {theirs}, part of which looks like {own} in turn",
                strength=min(one.finding.strength, UNDECIDABLE),
                advice="Keep their labels, unless you know more than these columns do.",
                new_label="",
                true_label="",
            )
            settled[undecided] = rows
    return settled
