"""Edits and options as changes to a table's cells and rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import column_of
from ncrt_core.io.document import NewCells, Patch
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.names import in_quotes, unique_names
from ncrt_core.schema.duplicates import unique_row_ids
from ncrt_core.schema.edits.relabelling import Edits, Relabelling, relabel
from ncrt_core.schema.edits.second_labels import second_cells
from ncrt_core.schema.labelled_table import LabelledTable


def table_patch(data: LabelledTable, edits: Edits, options: ExportOptions) -> Patch:
    after = relabel(data, edits)
    duplicates, repeats = surplus_rows(data, after, options)
    keep = after.kept & ~duplicates & ~repeats
    seconds = second_cells(data, replace(after, kept=keep), options)
    if seconds.questions:
        question = seconds.questions[0]
        raise InputError(
            f'"{question.column}" would contradict the rows that change to "{question.label}" '
            f"({question.rows:,}).",
            command="Say what it should hold with --second-label "
            f'"{question.column}:{question.label}=VALUE"; it has {in_quotes(question.seen)}.',
            dashboard="Say on the Export page what it should hold.",
        )
    rows = np.flatnonzero(after.changed & keep)
    labels = NewCells(rows, [after.values[code] for code in after.codes[rows].tolist()])
    cells = {data.label: labels, **seconds.cells} if len(rows) else {}
    return Patch(keep, cells, _added_columns(data, edits.added))


def surplus_rows(
    data: LabelledTable, after: Relabelling, options: ExportOptions
) -> tuple[BoolVector, BoolVector]:
    """Among the kept rows, those that `drop_twins` leaves out, and then those of `distinct`."""
    duplicates, repeats = np.zeros_like(after.kept), np.zeros_like(after.kept)
    if options.drop_twins:
        sets = unique_row_ids(data)
        duplicates = after.kept & ~data.held_out & np.isin(sets, sets[data.held_out])
    if options.distinct:
        keep = after.kept & ~duplicates
        rows = pd.DataFrame(
            {"set": unique_row_ids(data), "label": after.codes, "side": data.held_out}
        )
        repeats[keep] = rows[keep].duplicated().to_numpy()
    return duplicates, repeats


def _added_columns(data: LabelledTable, added: pd.DataFrame | None) -> dict[str, pa.Array]:
    if added is None:
        return {}
    taken = list(data.table.frame.columns)
    names = unique_names([*taken, *added.columns])[len(taken) :]
    columns = {}
    for name, (_, cells) in zip(names, added.items(), strict=True):
        column = column_of(cells)
        column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        columns[name] = (
            column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
        )
    return columns
