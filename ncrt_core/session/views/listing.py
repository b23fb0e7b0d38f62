"""Rows as a table: the file's columns, after what the scan and the analyst make of them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector, spell
from ncrt_core.methods.triage import STATUS_WORDS
from ncrt_core.review.decisions import Kind
from ncrt_core.review.notes import note_column
from ncrt_core.session.session import Session

ColumnOf = Callable[[IntVector], np.ndarray | pd.api.extensions.ExtensionArray]


def listing_columns(session: Session) -> dict[str, ColumnOf]:
    """Each is built only when asked for, so that sorting a million rows costs one column."""
    decided, result, frame = session.decided, session.result, session.data.table.frame
    columns: dict[str, ColumnOf] = {
        "row": lambda rows: rows,
        "label now": lambda rows: spell(decided.names, decided.label[rows]),
        "proposed": lambda rows: spell(result.labels, result.offered[rows]),
        "status": lambda rows: spell(STATUS_WORDS, session.status[rows]),
        "suspicion": result.suspicion.take,
        "confidence": result.confidence.take,
        "decision": lambda rows: spell((kind.word for kind in Kind), decided.kind[rows]),
        "note": lambda rows: note_column(session.history, rows),
        "group": result.group.take,
    }
    if session.data.held_out.any():
        columns["held out"] = session.data.held_out.take
    return columns | {
        f"{name} (file)" if name in columns else name: frame[name].array.take for name in frame
    }


def list_rows(session: Session, rows: IntVector) -> pd.DataFrame:
    return pd.DataFrame({name: column(rows) for name, column in listing_columns(session).items()})


def sort_rows(session: Session, rows: IntVector, by: str, *, descending: bool) -> IntVector:
    key = pd.Series(listing_columns(session)[by](rows))
    return rows[key.sort_values(ascending=not descending, kind="stable").index]
