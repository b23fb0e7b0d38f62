"""What to tell an analyst about a table before any scan."""

from functools import lru_cache

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.schema.duplicates import held_out_duplicates
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import counted, listed


def class_counts(data: LabelledTable, among: BoolVector | None = None) -> dict[str, int]:
    """The largest class comes first."""
    names, codes = data.labels.names, data.labels.codes[... if among is None else among]
    counts = np.bincount(codes[codes != UNLABELLED], minlength=len(names))
    return {names[code]: int(counts[code]) for code in np.argsort(-counts, kind="stable")}


def size_words(held_out: BoolVector) -> str:
    """Such as "3,750 rows and 1,250 held out"."""
    held = int(held_out.sum())
    return counted(len(held_out) - held, "row") + f" and {held:,} held out" * bool(held)


@lru_cache(maxsize=4)
def reading_notes(data: LabelledTable) -> tuple[str, ...]:
    notes = list(data.notes)
    if data.held_out.any():
        copies = int(held_out_duplicates(data).sum())
        notes.append(
            f"Held out: {counted(int(data.held_out.sum()), 'row')}, of which {copies:,} have an "
            "identical twin in training. A test split is never learned from or changed in bulk."
        )
    elif data.suggested_holdout:
        notes.append(f"{listed(data.suggested_holdout)} looks like a test split: hold it out.")
    if data.families.names != data.labels.names:
        notes.append(f"Labels are judged as {listed(data.families.names, most=12)}.")
    return tuple(notes)


def fields_summary(data: LabelledTable) -> str:
    fields = data.fields
    if not fields.columns:
        return "No column is known as a flow field."
    tool = f", read as {fields.tool.name} writes them" if fields.tool else ""
    return f"{counted(len(fields.columns), 'flow field')}{tool}."


def holdout_offers(data: LabelledTable) -> list[str]:
    """What could be held out without typing: suggested splits, then any one of several files."""
    files = [part.name for part in data.table.parts]
    return [*data.suggested_holdout, *(files if len(files) > 1 else [])]
