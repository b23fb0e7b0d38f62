"""Exporting a dataset's files in the order in which they were named, and not in its own."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.io.table import Source
from ncrt_core.schema.edits.relabelling import Edits
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.session.opening import read_sources

if TYPE_CHECKING:
    from ncrt_core.session.session import Session


def in_named_order(
    session: Session, edits: Edits, named: tuple[Source, ...]
) -> tuple[LabelledTable, Edits, IntVector | slice]:
    """The table and its edits in that order, and where each of the dataset's rows then stands."""
    source = session.without_noise
    if not named or [s.checksum for s in named] == [f.checksum for f in session.dataset.files]:
        return source, edits, slice(None)
    order = source.table.rows_in_order(named)
    place = np.argsort(order)
    moved = replace(
        edits,
        rows=place[edits.rows],
        leave_out=None if edits.leave_out is None else edits.leave_out[order],
        added=None if edits.added is None else edits.added.take(order).reset_index(drop=True),
    )
    return read_sources(session.workspace, named, session.options), moved, place
