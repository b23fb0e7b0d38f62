"""Filters that keep some rows and shut out their peers, where no flow field says which they are."""

from collections.abc import Iterable

import numpy as np

from ncrt_core.arrays import BoolVector, FloatVector, IntVector
from ncrt_core.io.cells import as_numbers, is_numeric
from ncrt_core.schema.filters import Filter, passing
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import cell_text

COVERAGE = 0.95
FEW_VALUES = 3
LEAST_GAIN = 0.02  # of the rows: a filter that shuts out fewer peers only makes the rule brittle


def few_values(
    data: LabelledTable,
    name: str,
    rows: IntVector,
    most: int = FEW_VALUES,
    coverage: float = COVERAGE,
) -> Filter | None:
    """The values that nearly all of the rows have, if they are few and no measurements."""
    column = data.table.frame[name].iloc[rows]
    counts = column.value_counts(dropna=False)
    needed = int(np.searchsorted(counts.cumsum(), coverage * len(rows))) + 1
    if needed > most or (is_numeric(column) and not _is_whole(as_numbers(column))):
        return None
    return Filter(name, tuple(cell_text(value, digits=None) for value in counts.index[:needed]))


def _is_whole(numbers: FloatVector) -> bool:
    return bool(np.isfinite(numbers).all() and (numbers == np.floor(numbers)).all())


def narrowing(
    data: LabelledTable,
    offers: Iterable[Filter | None],
    strangers: BoolVector,
    rows: int,
    most: int,
) -> tuple[Filter, ...]:
    """Up to `most` of the offers, each the one that shuts out the most of the strangers left."""
    left = np.flatnonzero(strangers)
    passes = {offer: passing(data, offer)[left] for offer in offers if offer}
    chosen: list[Filter] = []
    still = np.ones(len(left), dtype=bool)
    while passes and len(chosen) < most:
        best = min(passes, key=lambda offer: (still & passes[offer]).sum())
        if (still & ~passes[best]).sum() <= LEAST_GAIN * rows:
            break
        chosen.append(best)
        still &= passes.pop(best)
    return tuple(chosen)
