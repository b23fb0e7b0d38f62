"""A table with what analysts decided about it, as a scan learns from it."""

from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.schema.labelled_table import LabelledTable


@dataclass(frozen=True, eq=False)
class ReviewedTable:
    data: LabelledTable
    names: tuple[str, ...]  # the table's labels, then any that decisions brought in
    labels: IntVector  # each row's after the decisions: an index into `names`, or UNLABELLED
    certain: BoolVector  # an analyst chose or confirmed that label
    one_by_one: BoolVector  # in a decision about that row alone
    withheld: BoolVector  # dropped, or marked unsure, so that its label is not learnt from

    @classmethod
    def undecided(cls, data: LabelledTable) -> "ReviewedTable":
        none = np.zeros(len(data.held_out), dtype=bool)
        return cls(data, data.labels.names, data.labels.codes, none, none, none)
