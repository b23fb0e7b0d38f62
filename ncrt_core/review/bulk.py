"""What deciding many rows at once would do, before it is done."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector, spell
from ncrt_core.review.decisions import Decided, Decision, Kind
from ncrt_core.wording import counted, listed

NO_LABEL = "(no label)"


@dataclass(frozen=True, eq=False)
class Plan:
    decisions: tuple[Decision, ...]
    already_decided: int
    overrides: bool  # whether those rows are decided anew, or passed over
    held_out: int  # always passed over
    changes: pd.DataFrame  # "from", "to" and "rows"
    dropped: dict[str, int]  # by class, the largest first
    halved: tuple[str, ...]  # classes that would lose half of their rows or more
    created: tuple[str, ...]  # classes that the table does not have
    replaces: tuple[int, ...] = ()  # the numbers of its earlier runs
    repeats: int | None = None  # an earlier run that did just the same, and so can stay

    @property
    def rows(self) -> int:
        return sum(len(decision.rows) for decision in self.decisions)

    @property
    def effect(self) -> str:
        rows, kinds = counted(self.rows, "row"), {decision.kind for decision in self.decisions}
        if self.repeats:
            return f"This is applied already, to {rows}, as action #{self.repeats}."
        if kinds == {Kind.DROP}:
            classes = listed([f"{count:,} {name}" for name, count in self.dropped.items()])
            return f"This drops {rows}, which the export will leave out: {classes}."
        words = {
            Kind.KEEP: f"This keeps the labels of {rows}.",
            Kind.UNSURE: f"This marks {rows} unsure, and leaves their labels.",
            Kind.NOTE: f"This adds a note to {rows}, and decides nothing.",
        }
        if len(kinds) == 1 and (kind := kinds.pop()) in words:
            return words[kind]
        return f"This decides {rows} and changes {counted(self.changes['rows'].sum(), 'label')}."

    @property
    def cautions(self) -> list[str]:
        """What the analyst must hear first."""
        fate = "will be decided anew" if self.overrides else "will stay as decided"
        earlier = listed([f"#{number}" for number in self.replaces])
        said = [
            (self.replaces and not self.repeats, f"This replaces its earlier run, {earlier}."),
            (self.halved, f"This takes half or more of the rows of {listed(self.halved, 20)}."),
            (self.created, f"This creates {new_classes(self.created)}."),
            (self.already_decided, f"{counted(self.already_decided, 'decided row')} {fate}."),
            (self.held_out, f"{counted(self.held_out, 'held-out row')} will not change."),
        ]
        return [words for applies, words in said if applies]


def new_classes(names: Sequence[str]) -> str:
    quoted = listed([f'"{name}"' for name in names], len(names))
    return f"the new {'class' if len(names) == 1 else 'classes'} {quoted}"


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
            decisions.append(replace(decision, rows=rows))
    after = decided.after(decisions)
    size = len(after.names) + 1
    had = np.bincount(decided.label[decided.kind != Kind.DROP] % size, minlength=size)[:-1]
    has = np.bincount(after.label[after.kind != Kind.DROP] % size, minlength=size)[:-1]
    drops = [after.label[d.rows] for d in decisions if d.kind == Kind.DROP]
    dropped = pd.Series(np.concatenate(drops) if drops else [], dtype=int).value_counts()
    return Plan(
        decisions=tuple(decisions),
        already_decided=passed_over,
        overrides=override,
        held_out=held,
        changes=count_changes(after.names, decided.label, after.label),
        dropped=dropped.set_axis(spell(after.names, dropped.index.to_numpy(), NO_LABEL)).to_dict(),
        halved=tuple(spell(after.names, np.flatnonzero((had > 0) & (2 * has <= had)))),
        created=after.names[len(decided.names) :],
    )


def count_changes(names: tuple[str, ...], before: IntVector, after: IntVector) -> pd.DataFrame:
    """How many rows go from each label to each other one, the largest move first."""
    moved = before != after
    pairs = pd.DataFrame({"from": before[moved], "to": after[moved]}).value_counts()
    counts = pairs.reset_index(name="rows")
    for end in ("from", "to"):
        counts[end] = spell(names, counts[end].to_numpy(), NO_LABEL)
    return counts


def changes_between(before: Decided, after: Decided) -> pd.DataFrame:
    """For two states that each have classes of their own."""
    codes, names = pd.factorize(np.array([*before.names, *after.names], dtype=object))
    own = np.append(codes[len(before.names) :], UNLABELLED)
    return count_changes(tuple(names), before.label, own[after.label])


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
