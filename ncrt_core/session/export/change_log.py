"""The change log: every decision, row by row, in a form that a colleague can import."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, spell
from ncrt_core.review.bulk import Plan, plan_bulk
from ncrt_core.review.decisions import SETS_LABEL, Decided, Decision, Kind
from ncrt_core.review.history import BULK, BULK_IMPORT, IMPORT
from ncrt_core.session.bulk_actions import Batch, PlannedStep
from ncrt_core.session.export.log_lines import noise_of, read_lines_in_force, with_verbatim
from ncrt_core.session.session import Session

COLUMNS = [
    *("file", "row", "old_label", "new_label", "decision", "note", "in_force"),
    *("who", "at", "how", "about", "action"),
    *("scan", "method", "theta_h", "theta_p", "confidence", "column", "noise", "checksum"),
    "verbatim",
]


def change_log(session: Session) -> pd.DataFrame:
    """Undone actions are left out; a decision that a later one replaced is not `in_force`."""
    pairs = [(a, decision) for a in session.history.applied for decision in a.decisions]
    if not pairs:
        return pd.DataFrame(columns=COLUMNS)
    methods = {s.id: s.settings.config.method for s in session.scans}
    entries = pd.DataFrame(
        {
            "new_label": decision.label,
            "decision": decision.kind.word,
            "note": decision.note,
            "action": action.number,
            "method": methods.get(action.act.scan or ""),
            **{name: getattr(action.act, name) for name in ("who", "at", "how", "about", "scan")},
            "theta_h": (limits := action.act.thresholds) and limits.max_entropy,
            "theta_p": limits and limits.min_support,
            "confidence": limits and round(100 * limits.min_confidence, 6),
        }
        for action, decision in pairs
    )
    rows = np.concatenate([decision.rows for _, decision in pairs])
    log = entries.loc[entries.index.repeat([len(d.rows) for _, d in pairs])].reset_index(drop=True)
    file, place = session.data.table.places.of_rows(rows)
    old = pd.Series(spell(session.decided.names, session.decided.original[rows]))
    is_note = log["decision"] == Kind.NOTE.word
    log = log.assign(
        file=spell((f.name for f in session.dataset.files), file),
        checksum=spell((f.checksum for f in session.dataset.files), file),
        row=place,
        old_label=old,
        new_label=log["new_label"].astype(object).fillna(old).where(~is_note, ""),
        in_force=is_note | ~pd.DataFrame({"row": rows, "note": is_note}).duplicated(keep="last"),
        column=session.dataset.label,
        noise=noise_of(session),
    )
    return with_verbatim(log)[COLUMNS]


@dataclass(frozen=True, eq=False)
class ImportedLog:
    """A colleague's log, set against this dataset."""

    name: str
    decisions: dict[str, list[Decision]]  # by author: those that are new here, conflicting or not
    conflicts: pd.DataFrame
    agreed: int  # decided the same way here already
    held_out: int  # decided in bulk there, and held out here
    elsewhere: int  # about files that this dataset does not hold, or about hidden sheets

    @property
    def authors(self) -> list[str]:
        return sorted(self.decisions)

    def plan(self, session: Session, *, override: bool) -> Plan:
        everyone = [decision for own in self.decisions.values() for decision in own]
        return replace(_plan(session, everyone, override), held_out=self.held_out)

    def batch(self, session: Session, *, override: bool) -> Batch:
        """Each author's bulk decisions, and the rest, as actions that the importer can undo."""
        about, before = f"{self.name}, imported by {session.analyst.name}", session.decided
        steps = [
            PlannedStep(
                replace(session.act(how, about), who=who), _plan(session, part, override), before
            )
            for who, own in self.decisions.items()
            for how in (BULK_IMPORT, IMPORT)
            if (part := [d for d in own if d.in_bulk == (how == BULK_IMPORT)])
        ]
        return Batch(session, steps)


def _plan(session: Session, decisions: list[Decision], override: bool) -> Plan:
    """A held-out row may change here, since a person decided that very row."""
    return plan_bulk(
        decisions, session.decided, np.zeros_like(session.data.held_out), override=override
    )


def read_change_log(session: Session, content: bytes, name: str) -> ImportedLog:
    log, elsewhere = read_lines_in_force(session, content, name)
    is_verdict = log["decision"] != Kind.NOTE.word
    log = log.assign(in_bulk=is_verdict & log["how"].isin(BULK))
    skipped = log["in_bulk"] & session.data.held_out[log["position"]]
    keys = ["who", "decision", "new_label", "note", "in_bulk"]
    alike = log[~skipped].groupby(keys, sort=False)["position"]
    theirs = [
        (who, Decision(rows.to_numpy(), Kind[word.upper()], label or None, note, in_bulk))
        for (who, word, label, note, in_bulk), rows in alike
    ]
    same = _same_outcome(session.decided, session.decided.after(decision for _, decision in theirs))
    noted = {
        (row, decision.note)
        for decision in session.history.in_force()
        if decision.kind == Kind.NOTE
        for row in decision.rows.tolist()
    }

    def is_new(decision: Decision) -> np.ndarray:
        if decision.kind == Kind.NOTE:
            return np.array([(row, decision.note) not in noted for row in decision.rows.tolist()])
        return ~same[decision.rows]

    fresh: dict[str, list[Decision]] = {who: [] for who in log["who"].unique()}
    for who, decision in theirs:
        fresh[who].append(replace(decision, rows=decision.rows[is_new(decision)]))
    verdicts = log[is_verdict & ~skipped]
    clash = verdicts[(~same & ~session.decided.undecided)[verdicts["position"]]]
    agreed = int(same[verdicts["position"]].sum())
    conflicts = _side_by_side(session.decided, clash)
    return ImportedLog(name, fresh, conflicts, agreed, int(skipped.sum()), elsewhere)


def _same_outcome(ours: Decided, theirs: Decided) -> BoolVector:
    outcome = np.array([Kind.KEEP if kind in SETS_LABEL else kind for kind in Kind])
    return (theirs.label == ours.label) & (outcome[theirs.kind] == outcome[ours.kind])


def _side_by_side(decided: Decided, lines: pd.DataFrame) -> pd.DataFrame:
    rows = lines["position"].to_numpy()
    return pd.DataFrame(
        {
            "row": rows,
            "your decision": spell((kind.word for kind in Kind), decided.kind[rows]),
            "your label": spell(decided.names, decided.label[rows]),
            "their decision": lines["decision"].to_numpy(),
            "their label": lines["new_label"].to_numpy(),
            "who": lines["who"].to_numpy(),
        }
    )
