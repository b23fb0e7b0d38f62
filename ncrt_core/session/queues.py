"""Which rows wait for review, under a selection or with none."""

from collections.abc import Sequence

import numpy as np

from ncrt_core.arrays import BoolVector
from ncrt_core.methods.triage import Status
from ncrt_core.session.selection import Step, selected
from ncrt_core.session.session import Session


def is_revisiting(steps: Sequence[Step]) -> bool:
    """Decided rows are reviewed again only when selected as such, as the unsure ones are."""
    return any(step.kind == "decision" for step in steps)


def waiting_rows(session: Session, steps: Sequence[Step]) -> tuple[BoolVector, int]:
    """The rows, and how many more are passed over as held out.

    Those wait only where nothing else is selected, so that no run of keys strays into a test split.
    """
    chosen, held_out = selected(session, steps), session.data.held_out
    only_held_out = not (chosen & ~held_out).any()
    if all(step.kind == "held out" for step in steps):
        chosen &= session.status != Status.CLEAN
    if not is_revisiting(steps):
        chosen &= session.decided.undecided
    if only_held_out:
        return chosen, 0
    return chosen & ~held_out, int((chosen & held_out).sum())


def waiting_in_groups(session: Session, steps: Sequence[Step]) -> BoolVector:
    """The undecided training rows of each group that has a selected training row."""
    group, training = session.result.group, ~session.data.held_out
    waiting = session.decided.undecided & training
    return (
        waiting & np.isin(group, group[selected(session, steps) & training]) if steps else waiting
    )
