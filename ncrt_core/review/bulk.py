"""What deciding many rows at once would do, before it is done."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.review.cells import counted, listed
from ncrt_core.review.decisions import Decided, Decision, Kind, spell

NO_LABEL = "(no label)"


@dataclass(frozen=True, eq=False)
class Plan:
    decisions: tuple[Decision, ...]
    already_decided: int
    overrides: bool  # whether those rows are decided anew, or passed over
    held_out: int  # always passed over
    changes: pd.DataFrame  # "from", "to" and "rows"
    halved: tuple[str, ...]  # classes that would lose half of their rows or more

    @property
    def rows(self) -> int:
        return sum(len(decision.rows) for decision in self.decisions)

    @property
    def cautions(self) -> list[str]:
        """What the analyst must hear first."""
        fate = "will be decided anew" if self.overrides else "will stay as decided"
        said = [
            (self.halved, f"This takes half or more of the rows of {listed(self.halved, 20)}."),
            (self.already_decided, f"{counted(self.already_decided, 'decided row')} {fate}."),
            (self.held_out, f"{counted(self.held_out, 'held-out row')} will not change."),
        ]
        return [words for applies, words in said if applies]


def plan_bulk(
    wanted: list[Decision], decided: Decided, held_out: BoolVector, *, override: bool = False
) -> Plan:
    decisions, passed_over, held = [], 0, 0
    for decision in wanted:
        rows = decision.rows
        held += int(held_out[rows].sum())
        rows = rows[~held_out[rows]]
        if decision.kind != Kind.NOTE:
            passed_over += int((~decided.undecided[rows]).sum())
            rows = rows if override else rows[decided.undecided[rows]]
        if len(rows):
            decisions.append(Decision(rows, decision.kind, decision.label, decision.note))
    after = decided.after(decisions)
    size = len(after.names) + 1
    had = np.bincount(decided.label[decided.kind != Kind.DROP] % size, minlength=size)[:-1]
    has = np.bincount(after.label[after.kind != Kind.DROP] % size, minlength=size)[:-1]
    halved = tuple(spell(after.names, np.flatnonzero((had > 0) & (2 * has <= had))))
    changes = count_changes(after.names, decided.label, after.label)
    return Plan(tuple(decisions), passed_over, override, held, changes, halved)


def count_changes(names: tuple[str, ...], before: IntVector, after: IntVector) -> pd.DataFrame:
    """How many rows go from each label to each other one, the largest move first."""
    moved = before != after
    pairs = pd.DataFrame({"from": before[moved], "to": after[moved]}).value_counts()
    counts = pairs.reset_index(name="rows")
    for end in ("from", "to"):
        counts[end] = spell(names, counts[end].to_numpy(), NO_LABEL)
    return counts


def leaving(rows: IntVector, kind: Kind, decided: Decided) -> list[Decision]:
    """A decision that leaves each row the label that it has now, corrected or not."""
    moved = decided.label[rows] != decided.original[rows]
    corrected = naming(rows[moved], kind, decided.names, decided.label)
    return [Decision(rows[~moved], kind), *corrected]


def naming(
    rows: IntVector, kind: Kind, labels: tuple[str, ...], codes: IntVector
) -> list[Decision]:
    """Each row takes the label that `codes` gives it: one decision for each label."""
    own = codes[rows]
    return [Decision(rows[own == code], kind, labels[code]) for code in np.unique(own)]
