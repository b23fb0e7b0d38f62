"""Rows that two analysts decided differently. Until one is settled, the later decision stands."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.review.decisions import Decided, Decision, Kind
from ncrt_core.review.history import Action, History
from ncrt_core.session.session import Session

SETTLE = "settle"


@dataclass(frozen=True, eq=False)
class Side:
    action: Action
    decision: Decision


@dataclass(frozen=True, eq=False)
class Conflict:
    """All the rows on which the same decisions disagree, so that a group is one conflict."""

    rows: IntVector
    sides: tuple[Side, ...]  # one for each analyst; the last one stands

    @property
    def numbers(self) -> list[int]:
        return [side.action.number for side in self.sides]


def find_conflicts(session: Session) -> list[Conflict]:
    """The largest comes first."""
    return _conflicts(session.history, session.decided)


def disputed_rows(session: Session) -> int:
    return sum(len(conflict.rows) for conflict in find_conflicts(session))


def settle(session: Session, conflict: Conflict, side: Side) -> int:
    """Settle those of its rows on which the same decisions still disagree, and count them."""
    same = [now.rows for now in find_conflicts(session) if now.numbers == conflict.numbers]
    rows = np.intersect1d(conflict.rows, np.concatenate([conflict.rows[:0], *same]))
    if len(rows):
        about = f"as {side.action.act.who} decided in #{side.action.number}"
        taken = Decision(rows, side.decision.kind, side.decision.label)
        session.record(session.act(SETTLE, about), (taken,))
    return len(rows)


@lru_cache(maxsize=4)
def _conflicts(history: History, decided: Decided) -> list[Conflict]:
    sides = [
        Side(action, decision)
        for action in history.applied
        for decision in action.decisions
        if action.act.analyst and decision.kind != Kind.NOTE
    ]
    if len({side.action.act.analyst for side in sides}) < 2:
        return []
    views = _latest_views(sides, decided)
    views = views[views.groupby("row")["outcome"].transform("nunique") > 1]
    parties = views.pivot(index="row", columns="analyst", values="side").fillna(-1).astype(int)
    conflicts = [
        Conflict(same.index.to_numpy(), tuple(sides[s] for s in sorted(same.iloc[0]) if s >= 0))
        for _, same in (parties.groupby(list(parties)) if len(parties) else ())
    ]
    return sorted(conflicts, key=lambda conflict: -len(conflict.rows))


def _latest_views(sides: list[Side], decided: Decided) -> pd.DataFrame:
    """Each analyst's last word on each row, since the row was last settled."""
    rows = np.concatenate([side.decision.rows for side in sides])
    side = np.arange(len(sides)).repeat([len(side.decision.rows) for side in sides])
    shared = np.bincount(rows)[rows] > 1
    rows, side = rows[shared], side[shared]
    kind = np.array([s.decision.kind for s in sides])[side]
    named = np.array([s.decision.label and decided.code(s.decision.label) for s in sides], float)
    label = np.where(np.isnan(named[side]), decided.original[rows], named[side])
    views = pd.DataFrame(
        {
            "row": rows,
            "side": side,
            "analyst": pd.factorize(pd.Series([s.action.act.analyst for s in sides]))[0][side],
            "outcome": np.where(np.isin(kind, (Kind.UNSURE, Kind.DROP)), -kind, label),
            "settled": side * np.array([s.action.act.how == SETTLE for s in sides])[side],
        }
    )
    open_again = side >= views.groupby("row")["settled"].transform("max")
    superseded = views.duplicated(["row", "analyst"], keep="last")
    # Deciding a row that a colleague was unsure of answers a question, and disputes nothing.
    answered = (kind == Kind.UNSURE) & views.duplicated("row", keep="last")
    return views[open_again & ~superseded & ~answered]
