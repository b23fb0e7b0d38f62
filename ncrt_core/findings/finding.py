"""What a check reports, and a scan stores."""

from collections.abc import Mapping

import msgspec

from ncrt_core.identifiers import fingerprint
from ncrt_core.io.cells import fold
from ncrt_core.schema.filters import Filter
from ncrt_core.wording import counted

STRONG = 0.5
OWN_LABEL = "{label}"
ATTEMPTED = f"{OWN_LABEL} - Attempted"
LABELS_NAMED = 3

Where = tuple[Filter, ...]


class Scope(msgspec.Struct, frozen=True):
    """The rows that have one of the labels and pass every filter: a rule, less its new label."""

    labels: tuple[str, ...]
    where: Where


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    kind: str  # the check's name
    about: tuple[str, ...] = ()  # what tells it from others of its kind, whatever rows it has
    claim: str  # what follows "384 flows labelled DoS"
    strength: float  # an estimate of the share of its rows that are wrong
    evidence: tuple[str, ...] = ()  # a sentence for each fact that the strength rests on
    advice: str
    new_label: str = ""  # a label, ATTEMPTED, or nothing where the table cannot say
    true_label: str = ""  # the table's class that the rows belong to, if it has one
    scopes: tuple[Scope, ...] = ()  # none if its rows were picked by the scan's scores
    columns: tuple[str, ...] = ()  # those that show it best
    restates_scores: bool = False  # it adds no evidence, so it moves no suspicion or status
    # Pairs of classes: its rows are why the first looks like the second.
    explains: tuple[tuple[int, int], ...] = ()
    counts: Mapping[str, int] = {}  # the rows that it owns, by label, the most first

    @property
    def id(self) -> str:
        return f"{self.kind}-{fingerprint(*map(fold, self.about))[:8]}"

    @property
    def is_strong(self) -> bool:
        return self.strength >= STRONG

    @property
    def rows(self) -> int:
        return sum(self.counts.values())

    @property
    def summary(self) -> str:
        labels = list(self.counts)
        named = " or ".join(filter(None, [", ".join(labels[:-1]), *labels[-1:]]))
        if len(labels) > LABELS_NAMED:
            named = f"{labels[0]} or one of {len(labels) - 1} other classes"
        return f"{counted(self.rows, 'flow')} labelled {named} {self.claim}."

    @property
    def in_a_line(self) -> str:
        weak = " (weak)" * (not self.is_strong)
        suggested = f" Suggested: {self.suggested}." * bool(self.suggested)
        return f"strength {self.strength:.2f}{weak}: {self.summary}{suggested}"

    @property
    def suggested(self) -> str:
        """With the label filled in, where there is only one."""
        return self.relabel(next(iter(self.counts))) if len(self.counts) == 1 else self.new_label

    def relabel(self, label: str) -> str:
        return (
            ATTEMPTED.replace(OWN_LABEL, label) if self.new_label == ATTEMPTED else self.new_label
        )
