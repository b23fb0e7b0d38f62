"""Scanned rows as the checks see them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.findings.finding import ATTEMPTED, Finding
from ncrt_core.findings.flows import Flows
from ncrt_core.findings.opinion import Opinion
from ncrt_core.findings.resemblance import Resemblance
from ncrt_core.io.names import words
from ncrt_core.schema.families import is_background
from ncrt_core.schema.filters import passing_all
from ncrt_core.schema.labelled_table import LabelledTable

ANY_ATTACK = ("attack", "malicious", "anomaly", "anomalous", "abnormal", "intrusion")
FEWEST_ROWS = 5  # fewer are quicker to decide one by one
FEWEST_IN_CLASS = 10  # with fewer, nothing is known of what a class usually does


@dataclass(frozen=True, eq=False)
class ScannedRows:
    """A table or a piece of one, with what a scan made of it. Labels are indices into `names`."""

    data: LabelledTable
    names: tuple[str, ...]
    class_of: IntVector  # for each of `names`, the class that the scan took it for
    opinion: Opinion | None
    points: FloatMatrix  # the encoded features, so that every method gives the same evidence
    label: IntVector  # after decisions and noisy rows' proposals, so that slips mislead no check
    is_open: BoolVector  # labelled, undecided and not held out
    is_noisy: BoolVector
    is_hard: BoolVector
    suspicion: FloatVector
    support: FloatVector
    confidence: FloatVector
    lookalike: IntVector  # the class proposed, or else the likeliest but for its label
    kept_among: IntVector  # the class that a row looks like, where it keeps its label
    group: IntVector
    block_doubt: FloatVector  # that the row is wrong together with its group
    rival: IntVector  # the class that its values speak for
    said: IntVector  # the second opinion's answer

    @property
    def benign(self) -> list[int]:
        """The benign classes."""
        return [self.class_of[self.names.index(name)] for name in self.data.benign_classes]

    @property
    def neither_labels(self) -> BoolVector:
        """For each of `names`, whether it is taken as neither attack nor benign."""
        return np.array([is_background(name) or "attempted" in words(name) for name in self.names])

    def take(self, rows: IntVector) -> "ScannedRows":
        data = self.data.with_rows(self.data.table.frame.iloc[rows], self.data.labels.codes[rows])
        by_row = {field.name: getattr(self, field.name)[rows] for field in fields(self)[4:]}
        return replace(self, data=data, **by_row)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A finding that is not ranked yet. Its rows can be picked from any piece of the table."""

    finding: Finding
    picks: Callable[[ScannedRows], BoolVector] | None = None  # for one with no scopes

    def rows_in(self, rows: ScannedRows) -> BoolVector:
        finding = self.finding
        held = self.picks(rows) if self.picks else np.zeros(len(rows.label), dtype=bool)
        for scope in finding.scopes:
            named = np.array([*(name in scope.labels for name in rows.names), False])
            held |= named[rows.data.labels.codes] & passing_all(rows.data, scope.where)
        # A noisy row that is proposed some other class has some other cause.
        agrees = np.array([*(name == finding.true_label for name in rows.names), False])
        return held & rows.is_open & (~rows.is_noisy | agrees[rows.label])


class Sample:
    """The rows that checks draw their evidence from."""

    def __init__(self, rows: ScannedRows) -> None:
        self.rows, self.names, self.label = rows, rows.names, rows.label
        self.data, self.flows = rows.data, Flows(rows.data)
        self.benign_label = rows.data.benign or ""
        self.benign_labels = np.array([name in rows.data.benign_classes for name in rows.names])
        self.attack_labels = ~self.benign_labels & ~rows.neither_labels
        self.is_benign = np.append(self.benign_labels, False)[rows.label]
        self.is_attack = np.append(self.attack_labels, False)[rows.label]
        self.is_suspect = rows.is_open & ~rows.is_noisy  # the rows that a finding may rest on

    @cached_property
    def resemblance(self) -> Resemblance:
        return Resemblance(self.rows.points, self.label, self.benign_labels)

    @cached_property
    def _has_coded_labels(self) -> bool:
        return all(
            name.lower() in ("true", "false") or name.lstrip("-").isdecimal()
            for name in self.data.labels.names
        )

    @property
    def attempted_label(self) -> str:
        """What a failed attack becomes: benign, where the labels are numbers or flags."""
        return self.benign_label if self._has_coded_labels else ATTEMPTED

    @property
    def any_attack_label(self) -> str:
        """The one label of every attack, in a table that tells no attack from another."""
        names = [
            name for name, is_one in zip(self.names, self.attack_labels, strict=True) if is_one
        ]
        is_general = len(names) == 1 and (self._has_coded_labels or names[0].lower() in ANY_ATTACK)
        return names[0] if is_general else ""

    @cached_property
    def _by_label(self) -> dict[int, IntVector]:
        return pd.Series(self.label).groupby(self.label).indices

    def attacks(self, fewest: int = FEWEST_IN_CLASS) -> Iterator[tuple[int, IntVector]]:
        """Each attack's label and rows."""
        for label, rows in self._by_label.items():
            if label != UNLABELLED and self.attack_labels[label] and len(rows) >= fewest:
                yield label, rows

    def rows_of(self, label: int) -> IntVector:
        return self._by_label[label]

    def labels_of(self, rows: IntVector) -> tuple[str, ...]:
        return tuple(
            self.names[label] for label in pd.Series(self.label[rows]).value_counts().index
        )

    def mask(self, rows: IntVector) -> BoolVector:
        mask = np.zeros(len(self.label), dtype=bool)
        mask[rows] = True
        return mask

    def benign_share_during(self, rows: IntVector) -> float:
        """How much of the other benign traffic falls in the rows' period: small for a burst."""
        seconds = self.flows.seconds
        others = seconds[self.is_benign & ~self.mask(rows) & np.isfinite(seconds)]
        if not len(others) or not np.isfinite(seconds[rows]).all():
            return np.nan
        return float(((others >= seconds[rows].min()) & (others <= seconds[rows].max())).mean())


def split_by(rows: IntVector, *keys: np.ndarray) -> list[IntVector]:
    """The sets of rows that share every key, the largest first."""
    sets = pd.Series(rows).groupby([key[rows] for key in keys], dropna=False).indices.values()
    return sorted((rows[places] for places in sets), key=len, reverse=True)
