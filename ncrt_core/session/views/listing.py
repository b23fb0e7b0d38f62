"""Rows as a table: the file's columns, after what the scan and the analyst make of them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector, spell
from ncrt_core.pipeline.report import STATUS_WORDS
from ncrt_core.review.decisions import Kind
from ncrt_core.review.notes import note_column
from ncrt_core.session.session import Desk

ColumnOf = Callable[[IntVector], np.ndarray | pd.api.extensions.ExtensionArray]


def listing_columns(desk: Desk) -> dict[str, ColumnOf]:
    """Each is built only when asked for, so that sorting a million rows costs one column."""
    decided, findings, frame = desk.decided, desk.findings, desk.data.table.frame
    columns: dict[str, ColumnOf] = {
        "row": lambda rows: rows,
        "label now": lambda rows: spell(decided.names, decided.label[rows]),
        "proposed": lambda rows: spell(findings.labels, findings.offered[rows]),
        "status": lambda rows: spell(STATUS_WORDS, desk.status[rows]),
        "suspicion": findings.evidence.suspicion.take,
        "confidence": findings.evidence.confidence.take,
        "decision": lambda rows: spell((kind.word for kind in Kind), decided.kind[rows]),
        "note": lambda rows: note_column(desk.history, rows),
        "group": findings.group.take,
    }
    if desk.data.held_out.any():
        columns["held out"] = desk.data.held_out.take
    return columns | {
        f"{name} (file)" if name in columns else name: frame[name].array.take for name in frame
    }


def list_rows(desk: Desk, rows: IntVector) -> pd.DataFrame:
    return pd.DataFrame({name: column(rows) for name, column in listing_columns(desk).items()})


def sort_rows(desk: Desk, rows: IntVector, by: str, *, descending: bool) -> IntVector:
    key = pd.Series(listing_columns(desk)[by](rows))
    return rows[key.sort_values(ascending=not descending, kind="stable").index]
