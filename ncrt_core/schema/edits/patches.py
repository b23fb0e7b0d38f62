"""Edits and options as changes to cells and rows: first the table's, then each file's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ncrt_core.arrays import BoolVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import column_of
from ncrt_core.io.columns import with_cells
from ncrt_core.io.document import NewCells, Patch
from ncrt_core.io.export.options import ExportOptions
from ncrt_core.io.names import in_quotes, unique_names
from ncrt_core.io.table import Part
from ncrt_core.schema.duplicates import twin_sets
from ncrt_core.schema.edits.relabelling import Edits, Relabelling, relabel
from ncrt_core.schema.edits.second_labels import second_cells
from ncrt_core.schema.labelled_table import LabelledTable


def table_patch(data: LabelledTable, edits: Edits, options: ExportOptions) -> Patch:
    after = relabel(data, edits)
    twins, repeats = surplus_rows(data, after, options)
    keep = after.kept & ~twins & ~repeats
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


def part_patch(data: LabelledTable, patch: Patch, part: Part) -> Patch:
    span = part.rows
    cells, added = {}, {}
    for name, new in patch.cells.items():
        first, last = np.searchsorted(new.rows, (span.start, span.stop))
        own = NewCells(new.rows[first:last] - span.start, new.values[first:last])
        if first == last:
            continue
        if name in part.columns:
            examples = _examples(data.table.frame[name].iloc[span], own)
            cells[part.columns[name]] = replace(own, examples=examples)
        else:  # a file without labels gains the column
            empty = pa.chunked_array([pa.nulls(span.stop - span.start)])
            added[name] = with_cells(empty, own).combine_chunks()
    added |= {name: column[span] for name, column in patch.added.items()}
    return Patch(patch.keep[span], cells, added)


def _examples(column: pd.Series, new: NewCells) -> dict[object, int]:
    """Text files spell one number or boolean in many ways: 1, 1.0, +1, TRUE."""
    if not pd.api.types.is_numeric_dtype(column):
        return {}
    firsts = column.reset_index(drop=True).dropna().drop_duplicates()
    wanted = set(new.values)
    return {
        value: row
        for row, value in zip(firsts.index, firsts.tolist(), strict=True)
        if value in wanted
    }


def surplus_rows(
    data: LabelledTable, after: Relabelling, options: ExportOptions
) -> tuple[BoolVector, BoolVector]:
    """Among the kept rows, those that `drop_twins` leaves out, and then those of `distinct`."""
    twins, repeats = np.zeros_like(after.kept), np.zeros_like(after.kept)
    if options.drop_twins:
        sets = twin_sets(data)
        twins = after.kept & ~data.held_out & np.isin(sets, sets[data.held_out])
    if options.distinct:
        keep = after.kept & ~twins
        rows = pd.DataFrame({"set": twin_sets(data), "label": after.codes, "side": data.held_out})
        repeats[keep] = rows[keep].duplicated().to_numpy()
    return twins, repeats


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
