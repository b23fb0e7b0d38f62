"""All that a method is given in an experiment, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.schema.labelled_table import LabelledTable


@dataclass(frozen=True, eq=False)
class Task:
    rows: FloatMatrix  # the training rows, encoded
    labels: IntVector  # some of them wrong; each from 0 to classes - 1
    classes: int
    seed: int
    benign: int | None  # the main benign class, if one is known
    table: LabelledTable  # the same rows and labels, as a scan reads them


# One label for each row: the given one, a correction, or UNLABELLED to leave the row out.
Cleaner = Callable[[Task], IntVector]
