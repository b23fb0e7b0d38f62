"""A second opinion's disputes as findings, and as evidence for the checks' own."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.opinion import ANY_ATTACK, ANY_BENIGN, UNNAMED, backs
from ncrt_core.findings.opinion_record import MOST, OpinionRecord, disputed, shared
from ncrt_core.findings.sample import (
    FEWEST_IN_CLASS,
    FEWEST_ROWS,
    Candidate,
    Sample,
    ScannedRows,
    split_by,
)
from ncrt_core.findings.strength import Weighing, odds
from ncrt_core.findings.unlisted import LOOKS_ALIKE, SAME_ATTACK

KIND = "opinion"
BLOCK, SHARED, ALONE = "block", "shared", "alone"
UNSEEN_ERRORS = 0.002  # the share of clean rows that are wrong one by one, as a guess
MOST_SETS = 100  # of rows with one answer; an IDS may have thousands of signatures


class Disputes:
    def __init__(self, sample: Sample, record: OpinionRecord) -> None:
        assert sample.rows.opinion
        self._sample, self._record, self._opinion = sample, record, sample.rows.opinion

    def supported(self, finding: Finding, rows: IntVector) -> Weighing:
        """An opinion that backs the labels is no evidence, since it may have learnt them."""
        record = self._record
        share, trust = record.is_disputed[rows].mean(), record.trust(rows)
        weighing = Weighing(odds(finding.strength), list(finding.evidence))
        is_news = not record.only_echoes or self._sample.rows.is_hard[rows].mean() < MOST
        fact = f"The second opinion disputes {share:.0%} of these labels."
        weighing.add(trust and is_news and share >= MOST, 1 + 2 * trust, fact)
        return weighing

    def candidates(self) -> Iterator[Candidate]:
        record, rows = self._record, self._sample.rows
        yield from self._blocks(self._believed(record.in_block, rows.group))
        single, agreed = record.is_disputed & record.is_left & ~record.in_block, record.is_shared
        yield from map(self._with_scan, self._believed(single & agreed, rows.lookalike))
        yield from map(self._alone, self._believed(single & ~agreed & ~rows.is_noisy, rows.is_hard))

    def _believed(self, among: BoolVector, key: np.ndarray) -> list[IntVector]:
        """The sets of rows with one answer and one key, where the opinion is to be used."""
        sets = split_by(np.flatnonzero(among), self._sample.rows.said, key)[:MOST_SETS]
        return [rows for rows in sets if len(rows) >= FEWEST_ROWS and self._record.trust(rows)]

    def _blocks(self, sets: list[IntVector]) -> Iterator[Candidate]:
        sample, rows = self._sample, self._sample.rows
        merged: dict[tuple[int, bool, str], list[tuple[IntVector, float]]] = {}
        for own in sets:
            name, alike = self._likeness(own)
            key = rows.said[own[0]], sample.is_benign[own[0]], name
            merged.setdefault(key, []).append((own, alike))
        for (said, is_benign, name), parts in merged.items():
            own = np.concatenate([part for part, _ in parts])
            alike = np.average([share for _, share in parts], weights=[len(p) for p, _ in parts])
            agreed = self._record.is_shared[own].mean()
            weighing = Weighing(0.3, ["It disputes whole groups of similar rows."])
            weighing.add(agreed >= MOST, 3, f"The scan doubts {agreed:.0%} of them, and agrees.")
            weighing.add(
                agreed < MOST and alike >= LOOKS_ALIKE,
                3,
                f"Without each other, {alike:.0%} lie nearest to rows of such a class.",
            )
            about = BLOCK, "benign" if is_benign else "attack"
            picks = partial(_in_blocks, said, np.unique(rows.group[own]))
            yield Candidate(self._finding(about, own, name, weighing, "in blocks"), picks)

    def _with_scan(self, own: IntVector) -> Candidate:
        rows, lookalike = self._sample.rows, self._sample.rows.lookalike[own[0]]
        noisy = rows.is_noisy[own].mean()
        weighing = Weighing(0.6, ["The scan doubts each of these labels, and agrees with it."])
        weighing.add(noisy >= MOST, 2, f"The scan calls {noisy:.0%} of them noisy.")
        name = self._named(own) or self._usual_label(rows.class_of[self._sample.label] == lookalike)
        finding = self._finding((SHARED,), own, name, weighing, "and the scan agrees")
        return Candidate(finding, partial(_with_scan, rows.said[own[0]], lookalike))

    def _alone(self, own: IntVector) -> Candidate:
        """Most such disputes are the opinion's own slips, unless it makes next to none."""
        rows, is_hard = self._sample.rows, self._sample.rows.is_hard[own[0]]
        weighing = Weighing(
            0.15 if is_hard else min(UNSEEN_ERRORS / max(self._record.slips, 1e-9), 0.08)
        )
        view = "is unsure of them" if is_hard else "sees nothing wrong"
        how = f"and the scan {view}"
        finding = self._finding((ALONE, view), own, self._named(own), weighing, how)
        return Candidate(finding, partial(_alone, rows.said[own[0]], is_hard))

    def _likeness(self, own: IntVector) -> tuple[str, float]:
        """The label to suggest, and the share of the rows that look like such a class."""
        sample = self._sample
        verdict = np.full(len(sample.names), self._record.verdicts[own[0]])
        fits = backs(verdict, sample.rows.class_of, sample.rows.benign)
        likeness = sample.resemblance.of(own, self._record.in_block)
        label, share = likeness.best(fits)
        name = self._named(own) or sample.names[label] * (share >= SAME_ATTACK)
        return name, float(likeness.shares[fits].sum())

    def _named(self, own: IntVector) -> str:
        """The label that the rows' answer stands for, if there is one. It may be a new one."""
        sample, meanings, said = self._sample, self._opinion.meaning, self._sample.rows.said[own[0]]
        if meanings[said] != ANY_ATTACK:
            return (
                sample.benign_label
                if meanings[said] == ANY_BENIGN
                else sample.names[meanings[said]]
            )
        labels = sample.label[(sample.rows.said == said) & sample.is_attack]
        sizeable = np.flatnonzero(np.bincount(labels) >= FEWEST_IN_CLASS)
        if not len(sizeable) and sample.attack_labels[meanings[meanings >= 0]].any():
            return self._opinion.answers[said]  # it speaks in this table's labels
        # An alert that every attack raises names none of them, however large one is.
        is_specific = len(sizeable) == 1 < (meanings == ANY_ATTACK).sum()
        return sample.names[sizeable[0]] if is_specific else sample.any_attack_label

    def _usual_label(self, among: BoolVector) -> str:
        return next(
            iter(self._sample.labels_of(np.flatnonzero(among & (self._sample.label >= 0)))), ""
        )

    def _finding(
        self, about: tuple[str, ...], own: IntVector, name: str, weighing: Weighing, how: str
    ) -> Finding:
        self._record.weigh(own, weighing)
        source = self._opinion.name if self._opinion.name == UNNAMED else f"“{self._opinion.name}”"
        said = self._sample.rows.said[own[0]]
        answer = self._opinion.answers[said]
        is_vague = self._opinion.meaning[said] == ANY_ATTACK and name not in ("", answer)
        return Finding(
            kind=KIND,
            about=(*about, answer, name),
            claim=f"are called {answer} by {source}, {how}"
            + f"; the likeliest label is {name}" * bool(is_vague),
            strength=weighing.strength,
            evidence=weighing.evidence,
            advice=f"Relabel them as {name}." if name else "If it is right, give them a new label.",
            new_label=name,
            true_label=name * (name in self._sample.names),
            restates_scores=self._record.only_echoes,
        )


def _in_blocks(said: int, groups: IntVector, rows: ScannedRows) -> BoolVector:
    return disputed(rows) & (rows.said == said) & np.isin(rows.group, groups)


def _with_scan(said: int, lookalike: int, rows: ScannedRows) -> BoolVector:
    return disputed(rows) & (rows.said == said) & shared(rows) & (rows.lookalike == lookalike)


def _alone(said: int, is_hard: bool, rows: ScannedRows) -> BoolVector:
    return disputed(rows) & (rows.said == said) & ~shared(rows) & (rows.is_hard == is_hard)
