"""The classes that a scan tells apart, which may come from two tables."""

import numpy as np

from ncrt_core.arrays import UNLABELLED, IntVector, spell
from ncrt_core.errors import InputError
from ncrt_core.io.names import in_quotes
from ncrt_core.pipeline.feedback import ReviewedTable
from ncrt_core.schema.labelled_table import Families
from ncrt_core.schema.labels import class_key


def shared_classes(
    table: ReviewedTable, trusted: ReviewedTable
) -> tuple[tuple[str, ...], Families]:
    """Both tables' labels. One that the trusted table does not have is a class of its own."""
    ours, theirs = set(map(class_key, table.names)), set(map(class_key, trusted.names))
    own_labels = table.data.labels.names
    if len(own_labels) > 1 and theirs.isdisjoint(map(class_key, own_labels)):
        raise InputError(
            f"The new table's labels ({in_quotes(own_labels)}) are none of the reviewed "
            f"one's ({in_quotes(trusted.names)}). Spell them alike, or remove the column."
        )
    labels = table.names + tuple(name for name in trusted.names if class_key(name) not in ours)
    families = trusted.data.families
    known = dict(
        zip(
            map(class_key, trusted.data.labels.names),
            spell(families.names, families.of_label),
            strict=True,
        )
    )
    return labels, Families.named([known.get(class_key(name), name) for name in labels])


def require_two_classes(classes: IntVector) -> None:
    if len(np.setdiff1d(classes, [UNLABELLED])) < 2:
        raise InputError(
            "The rows to learn from have fewer than two classes, so there is nothing to "
            "compare a label with.",
            command="Add a file with other classes, scan with --like, or let held-out rows "
            "in with --no-holdout.",
            dashboard="Add a file with other classes, hold out fewer rows, or choose a table "
            "under “Learn from”.",
        )
