"""A column's cells as classes."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.io.cells import fold, plain
from ncrt_core.io.names import compact, in_quotes
from ncrt_core.schema.labelled_table import Labels
from ncrt_core.schema.vocabulary import BENIGN_CODES, BENIGN_WORDS, MEANS_NO_LABEL


def find_classes(column: pd.Series, training: BoolVector) -> Labels:
    """Held-out rows affect neither the spelling nor the place of a class that training has."""
    cells, uniques = pd.factorize(column)
    values = [plain(value) for value in uniques]
    everywhere = np.bincount(cells + 1, minlength=len(values) + 1)[1:]
    trained = np.bincount(cells[training] + 1, minlength=len(values) + 1)[1:]
    spellings = defaultdict(list)
    for place, value in enumerate(values):
        if fold(value) not in MEANS_NO_LABEL:
            spellings[fold(value)].append(place)

    def commonest(key: str) -> Any:
        counts = trained if trained[spellings[key]].any() else everywhere
        return values[min(spellings[key], key=lambda place: (-counts[place], str(values[place])))]

    def order(key: str) -> tuple[bool, float, str]:
        value = values[spellings[key][0]]
        number = value if isinstance(value, int | float) else np.inf
        return not trained[spellings[key]].any(), number, key

    keys = sorted(spellings, key=order)
    code_of_cell = np.full(len(values) + 1, UNLABELLED)  # the last is for empty cells
    for code, key in enumerate(keys):
        code_of_cell[spellings[key]] = code
    chosen = tuple(commonest(key) for key in keys)
    return Labels(tuple(str(value).strip() for value in chosen), chosen, code_of_cell[cells])


def class_meant(text: str, labels: Labels) -> int | None:
    """The class that a typed name means: case and outer spaces aside, and 1 for 1.0."""
    folded = [fold(name) for name in labels.names]
    if fold(text) in folded:
        return folded.index(fold(text))
    with suppress(ValueError):
        return labels.values.index(float(text))
    return None


def guess_benign(names: Sequence[str]) -> str | None:
    by_word = {compact(name): name for name in reversed(names)}
    by_code = {fold(name): name for name in names}
    found = [*map(by_word.get, BENIGN_WORDS), *map(by_code.get, BENIGN_CODES)]
    return next(filter(None, found), None)


def notes_on_classes(column: pd.Series, labels: Labels) -> list[str]:
    spellings = defaultdict(list)
    for value in column.dropna().unique():
        spellings[fold(value)].append(str(value))
    notes = [
        f'The spellings {in_quotes(sorted(spellings[fold(name)]))} are one class, "{name}".'
        for name in labels.names
        if len(spellings[fold(name)]) > 1
    ]
    if unlabelled := int((labels.codes == UNLABELLED).sum()):
        notes.append(f"Rows with an empty label or a placeholder are unlabelled: {unlabelled:,}.")
    return notes
