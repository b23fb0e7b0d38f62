"""What an export will hold. Its preview, its report and its file all follow from one plan."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, IntVector, spell
from ncrt_core.io.cells import fold
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.methods.triage import STATUS_WORDS, Status
from ncrt_core.review.bulk import NO_LABEL, count_changes
from ncrt_core.review.decisions import Kind
from ncrt_core.schema.edits.patches import surplus_rows
from ncrt_core.schema.edits.relabelling import Edits, relabel
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.session.opening import read_sources

if TYPE_CHECKING:
    from ncrt_core.session.session import Session

LEAVE_OUT = {
    "dropped": "rows that were dropped",
    "unsure": "rows that were marked unsure",
    "suspect": "noisy and hard rows that nobody decided",
}
_BY_DECISION = {"dropped": Kind.DROP, "unsure": Kind.UNSURE}
TWINS, REPEATS = "training rows with a held-out twin", "repeats of identical rows"
SPLIT_COLUMN = "ncrt_split"
HELD_OUT_COLUMN = "of those, held out"


@dataclass(frozen=True)
class Extras:
    leave_out: tuple[str, ...] = ("dropped",)  # keys of LEAVE_OUT
    annotate: bool = False  # add the original label, status, confidence and decision

    @classmethod
    def also_leaving(cls, named: tuple[str, ...], annotate: bool) -> Extras:
        """Dropped rows go too, unless "none" is named."""
        return cls(named if "none" in named else named + cls.leave_out, annotate)


@dataclass(frozen=True, eq=False)
class ExportPlan:
    session: Session
    options: ExportOptions
    extras: Extras
    relabelled: Edits  # of the source's own labels, so injected noise that nobody mended is in it
    written: BoolVector
    left_out: dict[str, BoolVector]  # by the reason, in words; no row has two

    @property
    def layout(self) -> ExportOptions:
        """The options that are left once `written` says which rows."""
        return replace(self.options, distinct=False, drop_twins=False)

    @property
    def edits(self) -> Edits:
        added = _annotations(self.session) if self.extras.annotate else {}
        if self.marks_split:
            added[SPLIT_COLUMN] = spell(("train", "test"), self.session.data.held_out.astype(int))
        return replace(self.relabelled, added=pd.DataFrame(added) if added else None)

    @property
    def marks_split(self) -> bool:
        """Whether the split would be lost otherwise, because it is told by the files."""
        session, table = self.session, self.session.data.table
        columns = {fold(name) for name in table.frame if name != table.file_column}
        by_file = any(
            fold(part.partition("=")[0]) not in columns for part in session.options.holdout
        )
        merges = self.options.merge and len(table.parts) > 1
        return merges and by_file and session.history.held_out is not None

    @property
    def rows(self) -> int:
        return int(self.written.sum())

    @cached_property
    def changed(self) -> BoolVector:
        """The written rows whose label a decision changes."""
        return self.written & (self.session.decided.label != self.session.decided.original)

    @cached_property
    def removed(self) -> BoolVector:
        """The rows that are left out because of a decision."""
        kinds = [kind for word, kind in _BY_DECISION.items() if word in self.extras.leave_out]
        return np.isin(self.session.decided.kind, kinds)

    @property
    def changes(self) -> pd.DataFrame:
        decided, rows = self.session.decided, self.changed
        return count_changes(decided.names, decided.original[rows], decided.label[rows])

    @cached_property
    def balance(self) -> pd.DataFrame:
        """For each class: before - left out - lost + gained = after, which is what is written."""
        decided, held_out = self.session.decided, self.session.data.held_out
        size = len(decided.names) + 1

        def count(codes: IntVector) -> IntVector:
            return np.bincount(codes % size, minlength=size)

        counts = {
            "before": count(decided.original),
            "left out": count(decided.original[~self.written]),
            "lost": count(decided.original[self.changed]),
            "gained": count(decided.label[self.changed]),
            "after": count(decided.label[self.written]),
        }
        if held_out.any():
            counts[HELD_OUT_COLUMN] = count(decided.label[self.written & held_out])
        balance = pd.DataFrame({"class": [*decided.names, NO_LABEL], **counts})
        balance = balance[balance["before"] + balance["after"] > 0]
        return balance.sort_values(["lost", "gained", "left out", "before"], ascending=False)


def plan_export(session: Session, options: ExportOptions, extras: Extras) -> ExportPlan:
    decided, source = session.decided, session.without_noise
    left_out = {
        LEAVE_OUT[w]: _rows_that_are(session, w) for w in LEAVE_OUT if w in extras.leave_out
    }
    gone = np.zeros(len(decided.label), dtype=bool)
    for rows in left_out.values():
        gone |= rows
    moved = np.flatnonzero(decided.label != source.labels.codes)
    edits = Edits(moved, spell(decided.names, decided.label[moved]).tolist(), gone)
    if options.distinct or options.drop_twins:
        table, in_order, place = in_named_order(session, edits, options)
        duplicates, repeats = surplus_rows(table, relabel(table, in_order), options)
        left_out |= {TWINS: duplicates[place], REPEATS: repeats[place]}
        gone = gone | duplicates[place] | repeats[place]
        edits = replace(edits, leave_out=gone)
    left_out = {reason: rows for reason, rows in left_out.items() if rows.any()}
    return ExportPlan(session, options, extras, edits, ~gone, left_out)


def _rows_that_are(session: Session, word: str) -> BoolVector:
    if word == "suspect":
        doubted = np.isin(session.status, (Status.NOISY, Status.HARD))
        return doubted & session.decided.undecided & ~session.data.held_out
    return session.decided.kind == _BY_DECISION[word]


def _annotations(session: Session) -> dict[str, object]:
    added: dict[str, object] = {"ncrt_original_label": session.data.table.frame[session.data.label]}
    if session.latest_scan:
        added["ncrt_status"] = spell(STATUS_WORDS, session.status)
        added["ncrt_confidence"] = session.result.confidence
    added["ncrt_decision"] = spell((kind.word for kind in Kind), session.decided.kind)
    return added


def in_named_order(
    session: Session, edits: Edits, options: ExportOptions
) -> tuple[LabelledTable, Edits, IntVector | slice]:
    """The table, its edits and each row's place. Merging and `distinct` follow the order named."""
    source = session.without_noise
    named = session.arguments.sources if options.merge or options.distinct else ()
    if not named or [s.checksum for s in named] == [f.checksum for f in session.dataset.files]:
        return source, edits, slice(None)
    order = source.table.rows_in_order(named)
    place = np.argsort(order)
    moved = replace(
        edits,
        rows=place[edits.rows],
        leave_out=None if edits.leave_out is None else edits.leave_out[order],
        added=None if edits.added is None else edits.added.take(order).reset_index(drop=True),
    )
    return read_sources(session.workspace, named, session.options), moved, place
