"""The change log: every decision, row by row, in a form that a colleague can import."""

import csv
import io
from dataclasses import dataclass, replace

import charset_normalizer
import numpy as np
import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.review.bulk import Plan, plan_bulk
from ncrt_core.review.decisions import SETS_LABEL, Decision, Kind, spell
from ncrt_core.tables import check_label
from ncrt_core.tables.cells import fold
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.scans import list_scans

COLUMNS = [
    *("file", "row", "old_label", "new_label", "decision", "note", "in_force"),
    *("who", "at", "how", "about", "action"),
    *("scan", "method", "theta_h", "theta_p", "confidence", "column", "noise", "checksum"),
]
NEEDED = ["row", "new_label", "decision", "note", "in_force", "who", "column", "noise", "checksum"]


def _noise(desk: Desk) -> str:
    return f"{desk.dataset.noise} ({desk.dataset.id})" if desk.dataset.noise else ""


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
    starts = np.cumsum([0, *desk.data.table.source_rows])
    file = np.searchsorted(starts, rows, side="right") - 1
    old = pd.Series(spell(desk.decided.names, desk.decided.original[rows]))
    is_note = log["decision"] == Kind.NOTE.word
    return log.assign(
        file=spell((f.name for f in desk.dataset.files), file),
        checksum=spell((f.checksum for f in desk.dataset.files), file),
        row=rows - starts[file],
        old_label=old,
        new_label=log["new_label"].astype(object).fillna(old).where(~is_note, ""),
        in_force=is_note | ~pd.DataFrame({"row": rows, "note": is_note}).duplicated(keep="last"),
        column=desk.dataset.label,
        noise=_noise(desk),
    )[COLUMNS]


@dataclass(frozen=True, eq=False)
class Arrival:
    """A colleague's log, set against this dataset."""

    decisions: list[Decision]  # those that are new here, conflicting ones included
    conflicts: pd.DataFrame
    agreed: int  # decided the same way here already
    elsewhere: int  # about files that this dataset does not hold
    authors: list[str]

    def plan(self, desk: Desk, *, override: bool) -> Plan:
        """A held-out row may change here, since a person decided it: the log names each row."""
        nothing_held = np.zeros_like(desk.data.held_out)
        return plan_bulk(self.decisions, desk.decided, nothing_held, override=override)


def read_change_log(desk: Desk, content: bytes, name: str) -> Arrival:
    log = _parse(content, name)
    log = log[log["in_force"].str.casefold() == "true"]
    sizes = pd.Series(desk.data.table.source_rows, [f.checksum for f in desk.dataset.files])
    ours = log[log["checksum"].isin(sizes.index)]
    if ours.empty:
        raise InputError(f"{name} has no decision about the files of this dataset.")
    about = {(fold(column), noise) for column, noise in ours.groupby(["column", "noise"]).groups}
    if about != {(fold(desk.dataset.label), _noise(desk))}:
        raise InputError(f"{name} is about another label column, or other injected noise.")
    place = pd.to_numeric(ours["row"], errors="coerce")
    known = ours["decision"].isin([kind.word for kind in Kind if kind != Kind.UNDECIDED])
    valid = known & (place >= 0) & (place % 1 == 0) & (place < ours["checksum"].map(sizes))
    if not valid.all():
        raise InputError(f"{name}, line {valid.idxmin() + 2}: there is no such row or decision.")
    ours = ours.assign(position=place.astype(int) + ours["checksum"].map(sizes.cumsum() - sizes))
    return _compare(desk, ours, elsewhere=len(log) - len(ours))


def _parse(content: bytes, name: str) -> pd.DataFrame:
    """As text, since a label such as "007" or "NA" must stay what it is."""
    text = str(charset_normalizer.from_bytes(content).best() or "")
    try:
        log = pd.read_csv(io.StringIO(text), sep=None, engine="python", dtype=str, na_filter=False)
    except (ValueError, csv.Error) as error:
        raise InputError(f"{name} is not a change log: {error}") from None
    if missing := [column for column in NEEDED if column not in log]:
        raise InputError(f'{name} is not a change log: it has no column "{missing[0]}".')
    # Takes off the apostrophe that keeps a spreadsheet from running a cell.
    return log[NEEDED].replace(r"^'(?=\s*[=+\-@]|[\t\r])", "", regex=True)


def _compare(desk: Desk, log: pd.DataFrame, elsewhere: int) -> Arrival:
    decided = desk.decided
    theirs = [
        Decision(
            part["position"].to_numpy(),
            Kind[word.upper()],
            check_label(desk.data, label) if label else None,
            note,
        )
        for (word, label, note), part in log.groupby(["decision", "new_label", "note"], sort=False)
    ]
    after = decided.after(theirs)
    outcome = np.array([Kind.KEEP if kind in SETS_LABEL else kind for kind in Kind])
    same = (after.label == decided.label) & (outcome[after.kind] == outcome[decided.kind])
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

    fresh = [replace(decision, rows=decision.rows[is_new(decision)]) for decision in theirs]
    verdicts = log[log["decision"] != Kind.NOTE.word]
    clash = verdicts[(~same & ~decided.undecided)[verdicts["position"]]]
    rows = clash["position"].to_numpy()
    conflicts = pd.DataFrame(
        {
            "row": rows,
            "your decision": spell((kind.word for kind in Kind), decided.kind[rows]),
            "your label": spell(decided.names, decided.label[rows]),
            "their decision": clash["decision"].to_numpy(),
            "their label": clash["new_label"].to_numpy(),
            "who": clash["who"].to_numpy(),
        }
    )
    agreed = int(same[verdicts["position"]].sum())
    return Arrival(fresh, conflicts, agreed, elsewhere, sorted(log["who"].unique()))
