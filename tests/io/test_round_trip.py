"""Read, decide, export, read."""

import csv
import io
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from ncrt_core.io.export.outputs import ExportOptions
from tests.helpers import opened
from tests.io.samples import edits, labels_of, save, write_export

CLASSES = ["BENIGN", "DoS Hulk", "Web – XSS", 'a,"b";c', "=1+1", "it's"]
COLUMNS = ["bytes", "rate", "note", "Label"]
notes = st.text("ab ,;|\t\"'\n\r#é", max_size=6).map("n{}".format)
rows = st.tuples(st.integers(-1, 10**9), st.floats(0, 1e9), notes, st.sampled_from(CLASSES))


@st.composite
def sessions(draw):
    """A table and decisions on it. Two rows stay, to show two classes and the encoding."""
    records = [
        (1, 0.5, "né", "BENIGN"),
        (2, 1.5, "n", "DoS Hulk"),
        *draw(st.lists(rows, min_size=1, max_size=12)),
    ]
    frame = pd.DataFrame(records, columns=COLUMNS)[draw(st.permutations(COLUMNS))]
    places = st.integers(2, len(frame) - 1)
    changes = draw(st.dictionaries(places, st.sampled_from([*CLASSES, "New"])))
    decided = frame.copy()
    decided.loc[list(changes), "Label"] = list(changes.values())
    dropped = np.isin(frame.index, list(draw(st.sets(places, max_size=2))))
    return frame, edits(changes, leave_out=dropped), decided[~dropped]


def delimited(frame, delimiter, ending, quoting, encoding):
    lines = []
    for row in [frame.columns, *frame.itertuples(index=False)]:
        out = io.StringIO()
        csv.writer(out, delimiter=delimiter, quoting=quoting).writerow(row)
        lines.append(out.getvalue().removesuffix("\r\n") + ending)
    return "".join(lines).encode(encoding)


@settings(max_examples=60)
@given(
    sessions(),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_text_export_is_the_file_that_the_decided_table_would_have_been(
    session, delimiter, ending, quoting, encoding
):
    frame, decisions, decided = session
    style = delimiter, ending, quoting, encoding
    with tempfile.TemporaryDirectory() as folder:
        data = opened(save(Path(folder), "t.csv", delimited(frame, *style)), ignore=("note",))
        (path,) = write_export(data, decisions, Path(folder, "out.csv"))
        assert data.table.frame.to_dict("list") == frame.to_dict("list")
        assert labels_of(opened(path)) == decided.Label.tolist()
        assert path.read_bytes() == delimited(decided, *style)


@given(
    sessions(),
    st.sampled_from(["parquet", "jsonl"]),
    st.sampled_from([None, "csv", "parquet", "xlsx"]),
)
def test_decisions_and_features_survive_any_change_of_format(session, own, wanted):
    frame, decisions, decided = session
    lines = "\n".join(json.dumps(row) for row in frame.to_dict("records"))
    with tempfile.TemporaryDirectory() as folder:
        source = save(Path(folder), f"t.{own}", lines if own == "jsonl" else frame.to_parquet())
        options = ExportOptions(format=wanted)
        back = opened(*write_export(opened(source), decisions, Path(folder, "out"), options))
    compared = ["bytes", "rate", "Label"]
    assert back.table.frame[compared].to_dict("list") == decided[compared].to_dict("list")
