"""A column's cells as classes."""

import re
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

_WRAPPED = re.compile(r'(-?\d+)(?:\.0+|,0)|\["([^"]+)"\]')  # 1.0, and JSON's list of one


def class_key(value: object) -> str:
    """Equal for spellings of one class: `DoS` and `dos `, `1` and `1.0`; not `1.1` and `1.10`."""
    text = fold(value)
    wrapped = _WRAPPED.fullmatch(text)
    return wrapped[1] or wrapped[2] if wrapped else text


def find_classes(column: pd.Series, training: BoolVector) -> Labels:
    """Held-out rows affect neither the spelling nor the place of a class that training has."""
    cells, uniques = pd.factorize(column)
    values = [plain(value) for value in uniques]
    everywhere = np.bincount(cells + 1, minlength=len(values) + 1)[1:]
    trained = np.bincount(cells[training] + 1, minlength=len(values) + 1)[1:]
    spellings = defaultdict(list)
    for place, value in enumerate(values):
        if fold(value) not in MEANS_NO_LABEL:
            spellings[class_key(value)].append(place)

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
    """The class that a typed name means: in any of its spellings, or as a number."""
    keys = [class_key(name) for name in labels.names]
    if class_key(text) in keys:
        return keys.index(class_key(text))
    with suppress(ValueError):
        return labels.values.index(float(text))
    return None


def called_benign(names: Sequence[str]) -> str | None:
    """The class whose whole name says so: benign or normal, or else 0 or false."""
    by_word = {compact(name): name for name in reversed(names)}
    by_code = {class_key(name): name for name in names}
    found = [*map(by_word.get, BENIGN_WORDS), *map(by_code.get, BENIGN_CODES)]
    return next(filter(None, found), None)


def notes_on_classes(column: pd.Series, labels: Labels) -> list[str]:
    spellings = defaultdict(list)
    for value in column.dropna().unique():
        spellings[class_key(value)].append(str(value))
    notes = [
        f'The spellings {in_quotes(sorted(own))} are one class, "{name}".'
        for name in labels.names
        if len(own := spellings[class_key(name)]) > 1
    ]
    if unlabelled := int((labels.codes == UNLABELLED).sum()):
        notes.append(f"Rows with an empty label or a placeholder are unlabelled: {unlabelled:,}.")
    return notes
