"""What to tell an analyst about a table before any scan."""

from functools import lru_cache

import numpy as np

from ncrt_core.arrays import UNLABELLED
from ncrt_core.review.cells import counted, listed
from ncrt_core.tables import LabelledTable, held_out_twins


def class_counts(data: LabelledTable) -> dict[str, int]:
    """The largest class comes first."""
    labels = data.labels
    counts = np.bincount(labels.codes[labels.codes != UNLABELLED], minlength=len(labels.names))
    return {labels.names[code]: int(counts[code]) for code in np.argsort(-counts, kind="stable")}


@lru_cache(maxsize=4)
def reading_notes(data: LabelledTable) -> tuple[str, ...]:
    notes = list(data.notes)
    if data.held_out.any():
        twins = int(held_out_twins(data).sum())
        notes.append(
            f"Held out: {counted(int(data.held_out.sum()), 'row')}, of which {twins:,} have an "
            "identical twin in training. A test split is never learned from or changed in bulk."
        )
    elif data.suggested_holdout:
        notes.append(f"{listed(data.suggested_holdout)} looks like a test split: hold it out.")
    if data.families.names != data.labels.names:
        notes.append(f"Labels are judged as {listed(data.families.names, most=12)}.")
    return tuple(notes)


def holdout_offers(data: LabelledTable) -> list[str]:
    """What could be held out without typing: suggested splits, then any one of several files."""
    files = [part.name for part in data.table.parts]
    return [*data.suggested_holdout, *(files if len(files) > 1 else [])]
