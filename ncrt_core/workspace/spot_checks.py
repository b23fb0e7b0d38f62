"""A dataset's latest spot check. Its answers are ordinary decisions, so undo works on them."""

import secrets
from dataclasses import dataclass

import msgspec

from ncrt_core.review.decisions import Kind
from ncrt_core.review.spot_check import Estimate, Sample, draw_sample, estimate_error
from ncrt_core.tables.cells import fold
from ncrt_core.workspace.desk import Desk
from ncrt_core.workspace.store import new_id, now, to_json

HOW = "spot check"


@dataclass(frozen=True)
class SpotCheck:
    id: str
    drawn: str
    sample: Sample
    answers: dict[int, bool | None]  # row → its label was wrong; None is "unsure"
    outdated: bool  # other decisions have been made since the draw

    @property
    def waiting(self) -> list[int]:
        return [row for row in self.sample.rows if row not in self.answers]

    @property
    def estimate(self) -> Estimate | None:
        return estimate_error(self.sample, self.answers)


def start_spot_check(desk: Desk, size: int) -> None:
    sample = draw_sample(desk.decided, size, secrets.randbits(32))
    desk.workspace.execute(
        "INSERT INTO spot_checks VALUES (?, ?, ?, ?, ?)",
        *(new_id(), desk.dataset.id, to_json(sample), desk.history.last_number, now()),
    )


def latest_spot_check(desk: Desk) -> SpotCheck | None:
    sql = "SELECT * FROM spot_checks WHERE dataset = ? ORDER BY rowid DESC LIMIT 1"
    rows = desk.workspace.query(sql, desk.dataset.id)
    if not rows:
        return None
    sample, since = msgspec.json.decode(rows[0]["sample"], type=Sample), rows[0]["after_action"]
    shown = dict(zip(sample.rows, sample.labels, strict=True))
    answers: dict[int, bool | None] = {}
    outdated = False
    for action in desk.history.actions:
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
                wrong = fold(decision.label or shown[row]) != fold(shown[row])
                answers[row] = wrong if settled else None
    return SpotCheck(rows[0]["id"], rows[0]["drawn"], sample, answers, outdated)
