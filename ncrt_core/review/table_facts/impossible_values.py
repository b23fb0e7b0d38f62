"""Values that no flow can have, which are faults of the flow tool."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector
from ncrt_core.io.cells import as_numbers
from ncrt_core.review.explanations.units import NUMBER, column_units
from ncrt_core.review.table_facts.fact import CheckedTable, DropRows, SeeRows, TableFact, percent
from ncrt_core.review.table_facts.placeholders import placeholder_rows
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import counted, listed

HIGHEST_PORT = 65_535
ABOUT = "with impossible values"


def find_impossible_values(table: CheckedTable) -> TableFact | None:
    data = table.data
    faults = [
        SeeRows(words, np.flatnonzero(rows))
        for words, rows in (*_in_columns(data), *_in_fields(data))
        if rows.any()
    ]
    if not faults:
        return None
    faults.sort(key=lambda fault: -len(fault.rows))
    is_faulty = np.zeros_like(data.held_out)
    for fault in faults:
        is_faulty[fault.rows] = True
    rows = np.flatnonzero(is_faulty)
    return TableFact(
        "impossible values",
        f"{counted(len(rows), 'row')} ({percent(len(rows), len(is_faulty))}) "
        f"{'holds' if len(rows) == 1 else 'hold'} impossible values: "
        f"{listed([fault.about for fault in faults], 3)}.",
        "They come from the flow tool: a division by a duration of 0, a counter that overflowed, "
        "packets out of order or not counted. The scan copes, but many models fail on infinity. "
        "Drop a few such rows; if they are many, mend the column instead.",
        pd.DataFrame({"fault": [f.about for f in faults], "rows": [len(f.rows) for f in faults]}),
        (SeeRows(ABOUT, rows), DropRows(ABOUT, rows)),
        tuple(faults),
    )


def _in_columns(data: LabelledTable) -> Iterator[tuple[str, BoolVector]]:
    features = set(data.feature_names)
    for name, unit in column_units(data).items():
        if name not in features:
            continue
        cells = data.table.frame[name]
        if pd.api.types.is_float_dtype(cells):
            yield f"infinite {name}", np.isinf(as_numbers(cells))
        is_amount = unit.steps and unit != NUMBER
        if is_amount and name not in placeholder_rows(data):
            yield f"negative {name}", (cells < 0).to_numpy(dtype=bool, na_value=False)


def _in_fields(data: LabelledTable) -> Iterator[tuple[str, BoolVector]]:
    units = column_units(data)

    def numbers(meaning: str) -> np.ndarray | None:
        """None too where the table was rescaled, and 0 no longer means none."""
        name = data.fields.get(meaning) or ""
        return as_numbers(data.table.frame[name]) if units.get(name, NUMBER) != NUMBER else None

    for meaning in ("source_port", "destination_port"):
        if (ports := numbers(meaning)) is not None:
            words = f"{data.fields.get(meaning)} outside 0 to {HIGHEST_PORT}"
            yield words, (ports > HIGHEST_PORT) | (ports < -1)
    packets = {way: numbers(f"packets_{way}") for way in ("out", "back")}
    for way, sent in packets.items():
        if sent is not None and (payload := numbers(f"payload_{way}")) is not None:
            yield f"payload {way} without packets", (payload > 0) & (sent == 0)
    if packets["out"] is not None and packets["back"] is not None:
        yield "no packet either way", (packets["out"] == 0) & (packets["back"] == 0)
