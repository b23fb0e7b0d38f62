"""How far analysts have come in showing whether an overlap of classes is really noise."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.pipeline.overlap import ENOUGH_ANSWERS
from ncrt_core.session.selection import ByOverlap
from ncrt_core.session.session import Desk


@dataclass(frozen=True)
class Answers:
    rows: int  # in an overlap, and decided one by one
    unheard: int  # those of them that the scan has not learnt from

    @property
    def call_for_rescan(self) -> bool:
        return self.rows >= ENOUGH_ANSWERS and self.unheard > 0


def can_settle(desk: Desk) -> bool:
    """The papers' methods have no test of noise against overlap for decisions to inform."""
    return desk.scan.settings.recipe.method == "combined"


def count_answers(desk: Desk) -> Answers:
    answered = ByOverlap().mask(desk) & desk.decided.one_by_one & desk.decided.certain
    answered &= can_settle(desk)
    unheard = np.full_like(answered, not desk.scan.settings.with_decisions)
    for action in desk.history.standing():
        if action.act.at > desk.scan.finished:
            for decision in action.decisions:
                unheard[decision.rows] = True
    return Answers(int(answered.sum()), int((answered & unheard).sum()))
