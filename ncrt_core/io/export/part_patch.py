"""A patch of the whole table, as a patch of one of its files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ncrt_core.io.columns import with_cells
from ncrt_core.io.document import NewCells, Patch
from ncrt_core.io.table import Part, Table


def part_patch(table: Table, patch: Patch, part: Part) -> Patch:
    span = part.rows
    cells, added = {}, {}
    for name, new in patch.cells.items():
        first, last = np.searchsorted(new.rows, (span.start, span.stop))
        own = NewCells(new.rows[first:last] - span.start, new.values[first:last])
        if first == last:
            continue
        if name in part.columns:
            examples = _examples(table.frame[name].iloc[span], own)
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
