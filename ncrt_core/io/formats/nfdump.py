"""The summary that nfdump prints below its flows, once for each output that a file joins."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ncrt_core.arrays import BoolVector, IntVector

SUMMARY_NOTE = "nfdump's summary is not read as rows."
# A spreadsheet may have quoted the first cell, and pandas may have put a row number before it.
_START = r'^[ "]*(?:\d+"?[,;|\t][ "]*)?'
_CELL_END = r'[ "]*(?:[,;|\t\r\n]|$)'
_SENTENCES = (
    r"Summary: total flows:|Time window: (?:\d{4}-|<unknown>|Time Window unknown)"
    r"|Total (?:flows|records) processed: |Sys: \d+\.\d+s "
    r"|No matching flows|IP addresses anonymised"
)


def summary_lines(lines: pa.Array, filled: IntVector) -> BoolVector:
    """Which of the `filled` lines are a summary's. Whatever was appended to them does not count."""

    def starting(pattern: str, among: pa.Array) -> BoolVector:
        return np.array(pc.match_substring_regex(among, f"{_START}(?:{pattern})"), dtype=bool)

    is_summary = starting(f"{_SENTENCES}|Summary{_CELL_END}", lines)[filled]
    found = np.flatnonzero(is_summary)
    # In CSV, the bare word stands above a header of its own and a line of sums.
    titles = found[~starting(_SENTENCES, lines.take(filled[found]))]
    is_summary[titles] = False
    for title in titles:
        below = lines.take(filled[title + 1 : title + 3])
        if starting(f"flows{_CELL_END}", below[:1]).any():
            has_sums = starting(rf"\d[\d.]*{_CELL_END}", below[1:]).any()
            is_summary[title : title + 2 + has_sums] = True
    return is_summary
