"""How far analysts have come in showing whether an overlap of classes is really noise."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.pipeline.overlap import ENOUGH_ANSWERS
from ncrt_core.session.selection import BY_OVERLAP
from ncrt_core.session.session import Session


@dataclass(frozen=True)
class Answers:
    rows: int  # in an overlap, and decided one by one
    unheard: int  # those of them that the scan has not learnt from

    @property
    def call_for_rescan(self) -> bool:
        return self.rows >= ENOUGH_ANSWERS and self.unheard > 0


def can_settle(session: Session) -> bool:
    """The papers' methods have no test of noise against overlap for decisions to inform."""
    return session.scan.settings.config.method == "combined"


def count_answers(session: Session) -> Answers:
    answered = BY_OVERLAP.mask(session) & session.decided.one_by_one & session.decided.certain
    answered &= can_settle(session)
    unheard = np.full_like(answered, not session.scan.settings.with_decisions)
    for action in session.history.applied:
        if action.act.at > session.scan.finished:
            for decision in action.decisions:
                unheard[decision.rows] = True
    return Answers(int(answered.sum()), int((answered & unheard).sum()))
