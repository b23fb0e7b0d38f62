"""The rows that a method is fitted on, where a table has too many to take them all.

A row's sampling key depends on its position and its values alone. So the same rows are drawn
however the table is cut into parts, and whoever reads the parts.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector, batches
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.features.neighbours import NeighbourIndex
from ncrt_core.io.cells import as_numbers
from ncrt_core.pipeline.config import PART, ScanConfig

PILOT = 20_000
PROBES = 500
EVERY_CLASS = 200  # rows of each label, at least


@dataclass(frozen=True, eq=False)
class Reference:
    rows: FloatMatrix  # encoded
    given: IntVector  # each row's class in the file
    decided: IntVector  # and after the analyst's decisions
    labels: IntVector  # the same as labels, where a class is a family of them
    certain: BoolVector
    examples: BoolVector  # those of the certain rows that stand for others like them
    benign: tuple[int, ...]


def pilot_rows(count: int, seed: int) -> IntVector:
    """A first, even sample. It has the first row, where a counter shows itself."""
    drawn = np.random.default_rng(seed).choice(count, min(count, PILOT), replace=False)
    return np.union1d([0], drawn)


class Sampler:
    """Rare classes, decided rows and sparse regions come first.

    Past those guarantees no label has a say, which would skew the estimate of how labels go wrong.
    """

    def __init__(self, pilot: pd.DataFrame, config: ScanConfig) -> None:
        self._size, rng = config.reference_rows, np.random.default_rng(config.seed)
        self._salt = rng.integers(2**62)
        self._encoding = fit_encoding(pilot)
        rows = self._encoding.apply(pilot)
        self._probes = NeighbourIndex(rng.permutation(rows)[:PROBES], 1, config.seed)
        self._usual = np.mean(self._probes.nearest_to(rows).distance ** 2) + 1e-9

    def draw(
        self, features: pd.DataFrame, positions: IntVector, classes: IntVector, certain: BoolVector
    ) -> pd.DataFrame:
        """One part's candidates, for `merge`."""
        gap = self._probes.nearest_to(self._encoding.apply(features)).distance[:, 0]
        chance = -np.log((pd.util.hash_array(positions + self._salt) + 1.0) / 2**64)
        keys = {"key": chance / (gap**2 + self._usual), "class": classes, "certain": certain}
        return pd.DataFrame(keys, index=positions)

    def merge(self, *draws: pd.DataFrame) -> pd.DataFrame:
        """Those that may still be drawn; after the last part, the index is the sample."""
        keys = pd.concat(draws).sort_values("key")
        return keys[
            (np.arange(len(keys)) < self._size)
            | (keys.groupby("class").cumcount() < EVERY_CLASS)
            | (keys["certain"] & (keys["certain"].cumsum() <= self._size // 4))
        ].sort_index()


def by_content(sample: IntVector, features: pd.DataFrame, labels: IntVector) -> IntVector:
    """In an order that follows from the rows alone, so that a shuffled table is scanned alike.

    It must not follow from how they were saved, such as 1 or 1.0, or a number's last digits.
    """
    of_numbers, of_texts = np.zeros((2, len(sample)), dtype=np.uint64)
    for column in (features[name].iloc[sample] for name in features):
        if pd.api.types.is_numeric_dtype(column):
            with np.errstate(over="ignore"):
                values = np.nan_to_num(as_numbers(column).astype(np.float32), nan=-1.5) + 0
            of_numbers = pd.util.hash_array(of_numbers + values.view(np.uint32))
        else:
            of_texts = pd.util.hash_array(
                of_texts + pd.factorize(column.astype("string"), sort=True)[0].astype(np.uint64)
            )
    return sample[np.lexsort((labels[sample], of_texts, of_numbers))]


def choose_reference(
    features: pd.DataFrame,
    classes: IntVector,
    certain: BoolVector,
    training: BoolVector,
    config: ScanConfig,
) -> IntVector:
    """Their positions, in order."""
    pool = np.flatnonzero(training)
    if len(pool) <= config.reference_rows:
        return pool
    sampler = Sampler(features.iloc[pool[pilot_rows(len(pool), config.seed)]], config)
    draws = (
        sampler.draw(features.iloc[rows], rows, classes[rows], certain[rows])
        for rows in (pool[part] for part in batches(len(pool), PART))
    )
    return sampler.merge(*draws).index.to_numpy()
