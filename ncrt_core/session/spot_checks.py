"""A dataset's spot checks. Their answers are ordinary decisions, so undo works on them."""

import secrets
import sqlite3
from dataclasses import dataclass

import msgspec

from ncrt_core.identifiers import new_id, now, to_json
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import Action
from ncrt_core.review.spot_check import Estimate, Sample, draw_sample, estimate_error
from ncrt_core.schema.labels import class_key
from ncrt_core.session.session import Session

HOW = "spot check"


@dataclass(frozen=True)
class SpotCheck:
    id: str
    drawn: str
    sample: Sample
    answers: dict[int, bool | None]  # row → its label was wrong; None is "unsure"
    outdated: bool  # other decisions have been made since the draw
    analysts: tuple[str, ...]  # who has answered
    after_action: int

    @property
    def waiting(self) -> list[int]:
        return [row for row in self.sample.rows if row not in self.answers]

    def is_about(self, action: Action) -> bool:
        """Whether the action is one of its answers or notes."""
        asked = action.act.how == HOW and action.number > self.after_action
        return asked and int(action.decisions[0].rows[0]) in self.sample.rows

    @property
    def estimate(self) -> Estimate | None:
        return estimate_error(self.sample, self.answers)


def start_spot_check(session: Session, size: int) -> str:
    """The new check's id."""
    sample = draw_sample(session.decided, session.data.held_out, size, secrets.randbits(32))
    check_id = new_id()
    session.workspace.execute(
        "INSERT INTO spot_checks VALUES (?, ?, ?, ?, ?)",
        *(check_id, session.dataset.id, to_json(sample), session.history.last_number, now()),
    )
    return check_id


def list_spot_checks(session: Session) -> list[SpotCheck]:
    """Oldest first."""
    sql = "SELECT * FROM spot_checks WHERE dataset = ? ORDER BY rowid"
    checks = [_read_check(session, row) for row in session.workspace.query(sql, session.dataset.id)]
    # One drawn while a hidden sheet was read as rows names other rows than it did then.
    size = len(session.decided.label)
    return [c for c in checks if sum(c.sample.sizes.values()) <= size > max(c.sample.rows)]


def latest_spot_check(session: Session) -> SpotCheck | None:
    """The one to report. A new draw takes over once it is finished, or has as many answers."""
    latest = None
    for check in list_spot_checks(session):
        if not latest or not check.waiting or len(check.answers) >= len(latest.answers):
            latest = check
    return latest


def _read_check(session: Session, stored: sqlite3.Row) -> SpotCheck:
    sample, since = msgspec.json.decode(stored["sample"], type=Sample), stored["after_action"]
    shown = dict(zip(sample.rows, sample.labels, strict=True))
    answers: dict[int, bool | None] = {}
    outdated, analysts = False, set()
    for action in session.history.actions:
        if action.number <= since or action.undone:
            continue
        if action.act.how != HOW:
            changes = any(decision.kind != Kind.NOTE for decision in action.decisions)
            outdated |= changes or (action.target is not None and action.target <= since)
            continue
        for decision in action.decisions:
            row = int(decision.rows[0])
            if row in shown and decision.kind != Kind.NOTE:
                settled = decision.kind not in (Kind.UNSURE, Kind.DROP)
                wrong = class_key(decision.label or shown[row]) != class_key(shown[row])
                answers[row] = wrong if settled else None
                analysts.add(action.act.who)
    return SpotCheck(
        stored["id"], stored["drawn"], sample, answers, outdated, tuple(sorted(analysts)), since
    )
