"""What sets a row or group apart: its features against its class's histograms, and a rival's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.review.explanations.histogram_bins import BINS, cut
from ncrt_core.review.explanations.near_copies import are_zero, near_copies, zero_with
from ncrt_core.review.explanations.units import column_units
from ncrt_core.schema.labelled_table import LabelledTable

SAMPLE, DOUBTED = 30_000, 5_000
MEMBERS = 2_000  # of a group; more would change no histogram
REASONS = 4
CATEGORIES = 5  # as many names as fit under a chart
SMOOTHING = 0.01  # of a class's rows, so that an empty bin is strong evidence but not proof
NEARLY_AS_GOOD = 0.5  # a flow field stands in for its near copy if it has this share of its score

Question = tuple[IntVector, int, int | None]  # rows, their class, and a class that they resemble


@dataclass(frozen=True)
class Reason:
    feature: str
    value: str  # the row's own, or the range of a group's, with its unit
    bins: list[str]
    ticks: list[str]  # one for each bin, and empty where there is no room
    own: list[float]  # shares of the rows in question
    given: list[float]  # shares of the rest of the class they are labelled
    rival: list[float] | None = None  # shares of the class they resemble, if any


class Profiles:
    """Each class's histogram of each feature, from a sample of the rows that are trusted."""

    def __init__(self, data: LabelledTable, classes: IntVector, trusted: BoolVector) -> None:
        pool = np.flatnonzero(trusted)
        self._features, self._names = data.features, data.feature_names
        self._is_field = np.isin(self._names, list(data.fields.columns.values()))
        self._rows = pool[fair_sample(rarity(classes[pool]), SAMPLE, seed=0)]
        self._classes = classes[self._rows]
        # Doubted rows count as one more class, or their values might fall in a bin of another name.
        doubted = np.flatnonzero(~trusted & ~data.held_out)
        doubted = doubted[:: 1 + len(doubted) // DOUBTED]
        sample, units = self._features.iloc[np.append(self._rows, doubted)], column_units(data)
        sets = np.append(self._classes, np.full(len(doubted), classes.max() + 1))
        weight = rarity(sets) ** 2  # every class has the same say in where bins fall
        self._bins = {name: cut(sample[name], weight, units.get(name)) for name in self._names}
        self._codes = self._binned(sample.iloc[: len(self._rows)])
        self._counts: dict[int, FloatMatrix] = {}

    @cached_property
    def _copies(self) -> np.ndarray:
        return near_copies(self._features, self._rows)

    @cached_property
    def _zero_with(self) -> np.ndarray:
        return zero_with(self._features, self._rows)

    def _binned(self, rows: pd.DataFrame) -> np.ndarray:
        return np.stack([bins.of(rows[name]) for name, bins in self._bins.items()], axis=1)

    def _histograms(self, codes: np.ndarray) -> FloatMatrix:
        width, features = BINS + 1, len(self._bins)
        flat = (codes + width * np.arange(features)).ravel()
        return np.bincount(flat, minlength=width * features).reshape(features, width).astype(float)

    def _shares(self, of_class: int, without: IntVector) -> FloatMatrix:
        """Less the rows in question, since a mislabelled block would vouch for itself."""
        members = self._classes == of_class
        if of_class not in self._counts:
            self._counts[of_class] = self._histograms(self._codes[members])
        own = self._histograms(self._codes[members & np.isin(self._rows, without)])
        counts = self._counts[of_class] - own
        return counts / counts.sum(axis=1, keepdims=True).clip(1)

    def reasons(self, asked: Sequence[Question], first: Sequence[str] = ()) -> list[list[Reason]]:
        """For each question, the features that most favour the rival.

        With no rival, those in which the rows differ most from the rest of their class.
        The features named in `first` lead, whatever they show.
        """
        shown = [rows[:: 1 + len(rows) // MEMBERS] for rows, _, _ in asked]
        frame = self._features.iloc[np.concatenate(shown)]
        codes, ends = self._binned(frame), np.cumsum([len(rows) for rows in shown])
        parts = [slice(end - len(rows), end) for rows, end in zip(shown, ends, strict=True)]
        leading = [self._names.index(name) for name in first if name in self._bins]
        zeros = are_zero(frame)
        return [
            self._best(frame, part, codes[part], zeros[part], question, leading)
            for part, question in zip(parts, asked, strict=True)
        ]

    def telling_features(self, count: int) -> list[str]:
        """Those whose histograms differ most from class to class."""
        shares = np.stack([self._shares(c, self._rows[:0]) for c in np.unique(self._classes)])
        score = _log_ratio(shares, shares, shares.mean(axis=0)).mean(axis=0)
        places = self._distinct(score + 1e-9, [], self._copies)  # with one class, all are as good
        return [self._names[place] for place in islice(places, count)]

    def _best(
        self,
        frame: pd.DataFrame,
        part: slice,
        codes: np.ndarray,
        zeros: np.ndarray,
        question: Question,
        leading: list[int],
    ) -> list[Reason]:
        rows, given, rival = question
        shares = [self._histograms(codes) / len(codes), self._shares(given, rows)]
        if rival is not None:
            shares.append(self._shares(rival, rows))
        score = _log_ratio(shares[0], shares[0 if rival is None else 2], shares[1])
        # Where no payload was sent, its mean and its spread say nothing more.
        copies = self._copies | (self._zero_with & zeros.all(axis=0, keepdims=True).T)
        by_feature = np.stack(shares, axis=1).round(4)
        return [
            self._reason(frame[self._names[place]].iloc[part], by_feature[place])
            for place in islice(self._distinct(score, leading, copies), REASONS)
        ]

    def _distinct(
        self, score: FloatVector, leading: list[int], copies: np.ndarray
    ) -> Iterator[int]:
        """Features from the best down, with one of each set of near copies."""
        left = score > 0
        for place in dict.fromkeys(leading):
            left &= ~copies[place]
            yield place
        while left.any():
            best = int(np.where(left, score, 0).argmax())
            fields = left & copies[best] & self._is_field
            fields &= score >= NEARLY_AS_GOOD * score[best]
            place = int(np.where(fields, score, 0).argmax()) if fields.any() else best
            left &= ~(copies[best] | copies[place])
            yield place

    def _reason(self, cells: pd.Series, shares: FloatMatrix) -> Reason:
        """`shares` has a line for the rows, one for their class, and perhaps one for a rival."""
        bins = self._bins[str(cells.name)]
        if bins.unit is None and shares.any(axis=0).sum() > CATEGORIES:
            shares = _fold_rare(shares, rest=len(bins.ends) - 1)
        used = np.flatnonzero(shares.any(axis=0)).tolist()
        names = [bins.name(index) for index in used]
        value = bins.value_text(cells)
        return Reason(str(cells.name), value, names, bins.ticks(used), *shares[:, used].tolist())


def _log_ratio(weights: FloatMatrix, above: FloatMatrix, below: FloatMatrix) -> FloatVector:
    return (weights * np.log((above + SMOOTHING) / (below + SMOOTHING))).sum(axis=-1)


def _fold_rare(shares: FloatMatrix, rest: int) -> FloatMatrix:
    """Moves all but the largest categories into the bin `rest`."""
    size = shares.max(axis=0)
    size[rest] = np.inf
    rare, folded = np.argsort(-size, kind="stable")[CATEGORIES:], shares.copy()
    folded[:, rest] += shares[:, rare].sum(axis=1)
    folded[:, rare] = 0
    return folded.round(4)
