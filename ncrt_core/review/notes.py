"""What analysts have written about rows, alone or with a decision. An undone note is gone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.review.history import Act, History


@dataclass(frozen=True)
class Note:
    action: str  # its id
    who: str
    text: str
    rows: int  # how many of the rows asked about it is on


def _written(history: History, rows: IntVector) -> Iterator[tuple[Act, str, IntVector]]:
    """Each note, oldest first, with the places among `rows` of those that it is on."""
    index = pd.Index(rows)
    for action in history.applied:
        for text in dict.fromkeys(d.note for d in action.decisions if d.note):
            noted = np.concatenate([d.rows for d in action.decisions if d.note == text])
            places = index.get_indexer(noted)
            yield action.act, text, places[places >= 0]


def notes_on(history: History, sets: list[IntVector]) -> list[list[Note]]:
    """For each of some sets of rows that do not overlap."""
    if not sets:
        return []
    set_of = np.arange(len(sets)).repeat([len(rows) for rows in sets])
    notes: list[list[Note]] = [[] for _ in sets]
    for act, text, places in _written(history, np.concatenate(sets)):
        for place, count in zip(*np.unique(set_of[places], return_counts=True), strict=True):
            notes[place].append(Note(act.id, act.who, text, int(count)))
    return notes


def note_column(history: History, rows: IntVector) -> np.ndarray:
    """Each row's notes as one text."""
    texts = np.full(len(rows), "", dtype=object)
    for act, text, places in _written(history, rows):
        texts[places[texts[places] != ""]] += " · "
        texts[places] += f"{act.who}: {text}"
    return texts
