"""The change log: every decision, row by row, in a form that a colleague can import."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, spell
from ncrt_core.review.bulk import Plan, plan_bulk
from ncrt_core.review.decisions import SETS_LABEL, Decided, Decision, Kind
from ncrt_core.review.history import BULK, BULK_IMPORT, IMPORT
from ncrt_core.session.export.log_lines import noise_of, read_lines_in_force, with_verbatim
from ncrt_core.session.session import Desk, Step
from ncrt_core.workspace.scans import list_scans

COLUMNS = [
    *("file", "row", "old_label", "new_label", "decision", "note", "in_force"),
    *("who", "at", "how", "about", "action"),
    *("scan", "method", "theta_h", "theta_p", "confidence", "column", "noise", "checksum"),
    "verbatim",
]


def change_log(desk: Desk) -> pd.DataFrame:
    """Undone actions are left out; a decision that a later one replaced is not `in_force`."""
    pairs = [(a, decision) for a in desk.history.standing() for decision in a.decisions]
    if not pairs:
        return pd.DataFrame(columns=COLUMNS)
    methods = {s.id: s.settings.recipe.method for s in list_scans(desk.workspace, desk.dataset)}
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
    file, place = desk.data.table.places.of_rows(rows)
    old = pd.Series(spell(desk.decided.names, desk.decided.original[rows]))
    is_note = log["decision"] == Kind.NOTE.word
    log = log.assign(
        file=spell((f.name for f in desk.dataset.files), file),
        checksum=spell((f.checksum for f in desk.dataset.files), file),
        row=place,
        old_label=old,
        new_label=log["new_label"].astype(object).fillna(old).where(~is_note, ""),
        in_force=is_note | ~pd.DataFrame({"row": rows, "note": is_note}).duplicated(keep="last"),
        column=desk.dataset.label,
        noise=noise_of(desk),
    )
    return with_verbatim(log)[COLUMNS]


@dataclass(frozen=True, eq=False)
class Arrival:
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

    def plan(self, desk: Desk, *, override: bool) -> Plan:
        everyone = [decision for own in self.decisions.values() for decision in own]
        return replace(_plan(desk, everyone, override), held_out=self.held_out)

    def steps(self, desk: Desk, *, override: bool) -> list[Step]:
        """Each author's bulk decisions, and the rest, as actions that the importer can undo."""
        about = f"{self.name}, imported by {desk.analyst.name}"
        return [
            (replace(desk.act(how, about), who=who), _plan(desk, part, override))
            for who, own in self.decisions.items()
            for how in (BULK_IMPORT, IMPORT)
            if (part := [d for d in own if d.in_bulk == (how == BULK_IMPORT)])
        ]


def _plan(desk: Desk, decisions: list[Decision], override: bool) -> Plan:
    """A held-out row may change here, since a person decided that very row."""
    return plan_bulk(decisions, desk.decided, np.zeros_like(desk.data.held_out), override=override)


def read_change_log(desk: Desk, content: bytes, name: str) -> Arrival:
    log, elsewhere = read_lines_in_force(desk, content, name)
    is_verdict = log["decision"] != Kind.NOTE.word
    log = log.assign(in_bulk=is_verdict & log["how"].isin(BULK))
    spared = log["in_bulk"] & desk.data.held_out[log["position"]]
    keys = ["who", "decision", "new_label", "note", "in_bulk"]
    alike = log[~spared].groupby(keys, sort=False)["position"]
    theirs = [
        (who, Decision(rows.to_numpy(), Kind[word.upper()], label or None, note, in_bulk))
        for (who, word, label, note, in_bulk), rows in alike
    ]
    same = _same_outcome(desk.decided, desk.decided.after(decision for _, decision in theirs))
    noted = {
        (row, decision.note)
        for decision in desk.history.in_force()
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
    verdicts = log[is_verdict & ~spared]
    clash = verdicts[(~same & ~desk.decided.undecided)[verdicts["position"]]]
    agreed = int(same[verdicts["position"]].sum())
    conflicts = _side_by_side(desk.decided, clash)
    return Arrival(name, fresh, conflicts, agreed, int(spared.sum()), elsewhere)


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
