"""Why a row or group looks like another class: its features against both classes' histograms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntVector
from ncrt_core.features.sampling import fair_sample, rarity
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.wording import cell_text, short_number

BINS = 12
SAMPLE = 30_000
MEMBERS = 2_000  # of a group; more would change no histogram
REASONS = 4
SMOOTHING = 0.01  # of a class's rows, so that an empty bin is strong evidence but not proof


@dataclass(frozen=True)
class Reason:
    feature: str
    value: str  # the row's own, or the range of a group's, in the file's units
    bins: list[str]
    own: list[float]  # shares of the rows in question
    given: list[float]  # shares of the class they are labelled
    rival: list[float]  # shares of the class they resemble


@dataclass(frozen=True, eq=False)
class _Bins:
    """Numbers are cut at `starts`; categories are looked up in them. The last bin is the rest."""

    starts: pd.Index
    names: list[str]

    def of(self, column: pd.Series) -> IntVector:
        if is_numeric(column):
            numbers = as_numbers(column)
            found = np.searchsorted(self.starts, numbers, side="right").clip(1) - 1
            return np.where(np.isfinite(numbers), found, len(self.starts))
        return self.starts.get_indexer(column.astype("string")) % len(self.names)


def _cut(column: pd.Series, weight: FloatVector) -> _Bins:
    if not is_numeric(column):
        totals = pd.Series(weight).groupby(column.astype("string").to_numpy(na_value="")).sum()
        common = totals.nlargest(BINS - 1).index
        return _Bins(common, [*common, "other"])
    numbers = as_numbers(column)
    weight, numbers = weight[np.isfinite(numbers)], numbers[np.isfinite(numbers)]
    values, places = np.unique(numbers, return_inverse=True)
    mass = np.bincount(places, weight)
    # A value that many rows share gets a bin to itself.
    slot = np.floor((np.cumsum(mass) - mass / 2) / mass.sum() * BINS) if len(values) else mass
    first = np.flatnonzero(
        np.diff(np.arange(len(values)) if len(values) <= BINS else slot, prepend=-1)
    )
    last = np.append(first[1:], len(values))[: len(first)] - 1
    names = [span_text(values[low], values[high]) for low, high in zip(first, last, strict=True)]
    return _Bins(pd.Index(values[first]), [*names, "none"])


def span_text(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys((short_number(low), short_number(high))))


class Profiles:
    """Each class's histogram of each feature, from a sample of the rows that are trusted."""

    def __init__(self, features: pd.DataFrame, classes: IntVector, trusted: BoolVector) -> None:
        pool = np.flatnonzero(trusted)
        self._features = features
        self._rows = pool[fair_sample(rarity(classes[pool]), SAMPLE, seed=0)]
        self._classes = classes[self._rows]
        sample = features.iloc[self._rows]
        weight = rarity(self._classes) ** 2  # every class has the same say in where bins fall
        self._bins = {str(name): _cut(column, weight) for name, column in sample.items()}
        self._codes = self._binned(sample)
        self._counts: dict[int, FloatMatrix] = {}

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

    def reasons(self, asked: list[tuple[IntVector, int, int]]) -> list[list[Reason]]:
        """For each (rows, given class, rival class), the features that most favour the rival."""
        shown = [rows[:: 1 + len(rows) // MEMBERS] for rows, _, _ in asked]
        frame = self._features.iloc[np.concatenate(shown)]
        codes, ends = self._binned(frame), np.cumsum([len(rows) for rows in shown])
        parts = [slice(end - len(rows), end) for rows, end in zip(shown, ends, strict=True)]
        return [
            self._best(frame.iloc[part], codes[part], *question)
            for part, question in zip(parts, asked, strict=True)
        ]

    def _best(
        self, frame: pd.DataFrame, codes: np.ndarray, rows: IntVector, given: int, rival: int
    ) -> list[Reason]:
        own = self._histograms(codes) / len(codes)
        under_given, under_rival = self._shares(given, rows), self._shares(rival, rows)
        favour = (own * np.log((under_rival + SMOOTHING) / (under_given + SMOOTHING))).sum(axis=1)
        names, drawn = list(self._bins), set()
        reasons: list[Reason] = []
        for place in np.argsort(-favour, kind="stable"):
            if favour[place] <= 0 or len(reasons) == REASONS:
                break
            shares = np.stack([own[place], under_given[place], under_rival[place]]).round(4)
            if shares.tobytes() in drawn:
                continue  # flow tools write the same measure under several names
            drawn.add(shares.tobytes())
            used = np.flatnonzero(shares.any(axis=0))
            name = names[place]
            bins = [self._bins[name].names[index] for index in used]
            reasons.append(Reason(name, value_text(frame[name]), bins, *shares[:, used].tolist()))
        return reasons


def value_text(column: pd.Series) -> str:
    """One row's cell, or the middle four fifths of several."""
    if len(column) > 1 and is_numeric(column):
        numbers = as_numbers(column)
        if np.isfinite(numbers).any():
            return span_text(
                *np.quantile(numbers[np.isfinite(numbers)], [0.1, 0.9], method="nearest")
            )
    commonest = column.iloc[0] if len(column) == 1 else column.value_counts(dropna=False).index[0]
    return cell_text(commonest) or "empty"
