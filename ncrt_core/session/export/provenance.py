"""What is said of every export, on the command line, on the page and in the report."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector, spell
from ncrt_core.methods.triage import Status
from ncrt_core.review.bulk import NO_LABEL, new_classes
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import ACCEPT_ALL, BULK_IMPORT, FINDING, IMPORT, RULE, Action
from ncrt_core.session.conflicts import disputed_rows
from ncrt_core.session.export.plan import HELD_OUT_COLUMN, SPLIT_COLUMN, ExportPlan
from ncrt_core.session.scan_fit import changes_since
from ncrt_core.session.session import Session
from ncrt_core.wording import counted, listed

_NAMED_ONE_BY_ONE = (RULE, ACCEPT_ALL, IMPORT, BULK_IMPORT)


@dataclass(frozen=True)
class Remark:
    text: str
    tone: Literal["info", "warning"] = "info"


def last_actions(session: Session) -> IntVector:
    """For each decided row, the place among the applied actions of the one that counts."""
    last = np.zeros(len(session.decided.label), dtype=np.int32)
    for place, action in enumerate(session.history.applied):
        for decision in action.decisions:
            if decision.kind != Kind.NOTE:
                last[decision.rows] = place
    return last


def origins(plan: ExportPlan) -> pd.DataFrame:
    """The actions behind the changes. Those that a person makes by the dozen are added up."""
    actions, last = plan.session.history.applied, last_actions(plan.session)
    changed, removed = (
        np.bincount(last[rows], minlength=len(actions)) for rows in (plan.changed, plan.removed)
    )
    alike: dict[object, list[int]] = {}
    for place in np.flatnonzero(changed + removed).tolist():
        act = actions[place].act
        key = act.id if act.how in _NAMED_ONE_BY_ONE else (act.how, act.who)
        alike.setdefault(key, []).append(place)
    lines = [
        (*_origin([actions[p] for p in places]), changed[places].sum(), removed[places].sum())
        for places in alike.values()
    ]
    return pd.DataFrame(lines, columns=["action", "who", "what", "changed", "left out"])


def _origin(actions: list[Action]) -> tuple[str, str, str]:
    number, act = actions[0].number, actions[0].act
    how = "row by row" if act.how == "row" else act.how
    if len(actions) > 1:
        return counted(len(actions), "action"), act.who, how
    what = (
        act.about
        if act.about.startswith(f"{FINDING} ")
        else ": ".join(filter(None, [how, act.about]))
    )
    if act.how == ACCEPT_ALL and act.thresholds:
        what += f", at confidence {100 * act.thresholds.min_confidence:g}%"
    return f"#{number}" if number else "new", act.who, what


def held_out_changes(plan: ExportPlan) -> pd.DataFrame:
    """The held-out rows that a decision relabels or leaves out."""
    session, decided = plan.session, plan.session.decided
    rows = np.flatnonzero((plan.changed | plan.removed) & session.data.held_out)
    acts, last = [action.act for action in session.history.applied], last_actions(session)[rows]
    now = spell(decided.names, decided.label[rows], NO_LABEL)
    return pd.DataFrame(
        {
            "row": rows,
            "from": spell(decided.names, decided.original[rows], NO_LABEL),
            "to": np.where(plan.removed[rows], "(left out)", now),
            "who": spell((act.who for act in acts), last),
            "how": spell((act.how for act in acts), last),
        }
    )


def skipped_note(session: Session) -> str | None:
    if not (skipped := session.history.skipped()):
        return None
    numbers = listed([f"#{number}" for number in skipped])
    actions = (action for action in session.history.actions if action.number in skipped)
    rows = np.concatenate(
        [d.rows[session.history.skips(a, d)] for a in actions for d in a.decisions]
    )
    held = counted(len(np.unique(rows)), "held-out row")
    if len(skipped) == 1:
        return f"Bulk action {numbers} no longer applies to {held}."
    return f"Bulk actions {numbers} no longer apply to {held}."


def remarks(plan: ExportPlan) -> list[Remark]:
    topics = _on_rows, _on_classes, _on_held_out, _on_skipped, _on_scans, _on_decisions
    return [remark for topic in topics for remark in topic(plan)]


def _on_rows(plan: ExportPlan) -> list[Remark]:
    counts = [f"{reason} ({rows.sum():,})" for reason, rows in plan.left_out.items()]
    return [Remark(f"Left out: {listed(counts)}.")] if counts else []


def _on_classes(plan: ExportPlan) -> list[Remark]:
    session, said = plan.session, []
    balance = plan.balance[plan.balance.index < len(session.decided.names)]
    if new := balance["class"][balance.index >= len(session.data.labels.names)].tolist():
        said.append(f"The export creates {new_classes(new)}.")
    if gone := balance["class"][balance["after"] == 0].tolist():
        said.append(f"No row is left of {listed(gone, 20)}.")
    trained = balance.get(HELD_OUT_COLUMN, 0) < balance["after"]
    had = np.isin(balance.index, session.decided.original[~session.data.held_out])
    if gone := balance["class"][had & ~trained & (balance["after"] > 0)].tolist():
        said.append(f"Only held-out rows are left of {listed(gone, 20)}.")
    if noise := session.dataset.noise:
        noisy = session.decided.original != session.without_noise.labels.codes
        kept = counted(int((noisy & plan.written & ~plan.changed).sum()), "label")
        said.append(f"The export keeps the injected noise ({noise}) in {kept} that nobody changed.")
    return [Remark(text, "warning") for text in said]


def _on_held_out(plan: ExportPlan) -> list[Remark]:
    held_out = plan.session.data.held_out
    if not held_out.any():
        return []
    changed, left_out = ((rows & held_out).sum() for rows in (plan.changed, ~plan.written))
    fates = [f"{changed:,} relabelled"] * bool(changed)
    fates += [f"{left_out:,} left out"] * bool(left_out)
    text = f"Held out: {counted(held_out.sum(), 'row')}, {listed(fates) or 'none changed'}."
    text += f' The added column "{SPLIT_COLUMN}" tells them apart.' * plan.marks_split
    return [Remark(text, "warning" if fates else "info")]


def _on_skipped(plan: ExportPlan) -> list[Remark]:
    return [Remark(note)] if (note := skipped_note(plan.session)) else []


def _on_scans(plan: ExportPlan) -> list[Remark]:
    """Accepted proposals outlive their scan, whose scores may not be today's."""
    session = plan.session
    actions, scans = session.history.applied, session.scans
    accepted = last_actions(session)[plan.changed & (session.decided.kind == Kind.ACCEPT)]
    counts: Counter[str | None] = Counter()
    for action, count in zip(actions, np.bincount(accepted).tolist(), strict=False):
        counts[action.act.scan] += count
    return [
        Remark(
            f"{counted(counts[scan.id], 'changed label')} came from a scan that was made before a "
            f"change of {listed(changes)}.",
            "warning",
        )
        for scan in scans
        if counts[scan.id]
        and (changes := changes_since(session.workspace, session.dataset, scan, session.options))
    ]


def _on_decisions(plan: ExportPlan) -> list[Remark]:
    session, said = plan.session, []
    if session.latest_scan:
        waiting = session.decided.undecided & (session.status == Status.NOISY) & plan.written
        held = int((waiting & session.data.held_out).sum())
        if left := int(waiting.sum()) - held:
            rows = counted(
                left, "noisy training row" if session.data.held_out.any() else "noisy row"
            )
            said.append(Remark(f"{rows} undecided: a proposal alone changes nothing."))
        if held:
            rows = counted(held, "held-out row")
            said.append(
                Remark(f"The scan proposes a change for {rows}, which no bulk action changes.")
            )
    if disputed := disputed_rows(session):
        text = (
            f"{counted(disputed, 'row')} in conflict will take the later decision, until "
            "settled under Review → Conflicts."
        )
        said.append(Remark(text, "warning"))
    if hidden := session.history.hidden:
        is_book = any(part.gaps and part.format == "xlsx" for part in session.data.table.parts)
        where = ("a hidden sheet, " if is_book else "") + "a header or a summary"
        text = f"Not applied: {counted(hidden, 'decision')} on {where}, which is not read."
        said.append(Remark(text, "warning"))
    return said
