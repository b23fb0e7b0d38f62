import io
from datetime import datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.row_groups import find_pieces
from tests.helpers import opened
from tests.io.samples import FLOWS, NO_EDITS, edits, save, write_export

TIMES = [datetime(9999, 12, 31), datetime(1, 1, 1), None, *[datetime(2017, 7, 3, 8, 55, 58, 9)] * 3]
NANOSECONDS = pa.array(1_499_072_158_000_000_001 + np.arange(6), pa.timestamp("ns"))
TABLE = pa.table(
    {
        **FLOWS.to_dict("list"),
        "until": pa.array(TIMES, pa.timestamp("us")),
        "cost": pa.array([Decimal("1.50")] * 6, pa.decimal128(5, 2)),
        "tags": [[1], [], None, [2, 3], [4], [5]],
        "note": pa.array(list("abcdef"), pa.string_view()),
    }
)
LAYOUTS = {
    "zstd": {"compression": "zstd"},
    "plain": {"compression": "none", "use_dictionary": False, "write_statistics": False},
    "by column": {
        "compression": {"port": "gzip", "Label": "lz4", "tags.list.element": "brotli"},
        "use_dictionary": ["proto"],
        "column_encoding": {"port": "DELTA_BINARY_PACKED", "rate": "BYTE_STREAM_SPLIT"},
    },
    "spark": {
        "version": "1.0",
        "use_deprecated_int96_timestamps": True,
        "store_decimal_as_integer": True,
        "store_schema": False,
        "write_page_index": True,
    },
    "old lists": {"use_compliant_nested_type": False},
}


def parquet(table, groups=(6,), **options):
    out = io.BytesIO()
    with pq.ParquetWriter(out, table.schema, **options) as writer:
        for start, size in zip(np.cumsum([0, *groups]), groups, strict=False):
            writer.write_table(table.slice(start, size))
        writer.add_key_value_metadata({"made by": "a sensor"})
    return out.getvalue()


def exported(tmp_path, content, changes):
    write_export(opened(save(tmp_path, "t.parquet", content)), changes, tmp_path / "out.parquet")
    return tmp_path / "out.parquet"


def footer(path):
    file = pq.ParquetFile(path)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    chunks = [
        (group.num_rows, c.compression, c.encodings, c.is_stats_set, c.has_offset_index)
        for group in groups
        for c in map(group.column, range(group.num_columns))
    ]
    columns = [str(column) for column in file.schema]
    about = file.metadata.format_version, set(file.metadata.metadata)
    return chunks, columns, about, file.schema_arrow.types, file.metadata.metadata[b"made by"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_relabelling_changes_nothing_but_the_label(tmp_path, layout):
    out = exported(tmp_path, parquet(TABLE, (1, 3, 2), **LAYOUTS[layout]), edits({0: "DoS"}))
    assert footer(out) == footer(tmp_path / "t.parquet")
    assert pq.read_table(out, coerce_int96_timestamp_unit="us").to_pydict() == {
        **TABLE.to_pydict(),
        "Label": ["DoS", *FLOWS.Label[1:]],
    }


def test_row_groups_keep_their_rows_and_added_columns_are_compressed(tmp_path):
    changes = edits({}, leave_out=np.isin(range(6), [0, 2]), added=FLOWS[["port"]])
    out = pq.read_metadata(
        exported(tmp_path, parquet(TABLE, (1, 3, 2), compression="gzip"), changes)
    )
    assert [out.row_group(group).num_rows for group in range(out.num_row_groups)] == [2, 2]
    assert out.row_group(0).column(out.num_columns - 1).compression == "GZIP"


def test_int96_times_keep_far_years_and_nanoseconds(tmp_path):
    table = TABLE.append_column("seen", NANOSECONDS)
    out = exported(tmp_path, parquet(table, **LAYOUTS["spark"]), edits({0: "DoS"}))
    assert opened(out).table.frame["until"][0] == datetime(9999, 12, 31)
    assert pq.read_table(out)["seen"].to_pylist() == NANOSECONDS.to_pylist()


def test_a_cluster_reads_int96_times_of_far_years_too(tmp_path):
    (piece,) = find_pieces([save(tmp_path, "t.parquet", parquet(TABLE, (6,), **LAYOUTS["spark"]))])
    assert piece.read()["until"].to_pylist() == TIMES


def test_times_stay_times_when_only_one_file_reaches_a_far_year(tmp_path):
    far = save(tmp_path, "a.parquet", parquet(TABLE[:3], (3,), **LAYOUTS["spark"]))
    near = save(tmp_path, "b.parquet", parquet(TABLE[3:], (3,), **LAYOUTS["spark"]))
    write_export(opened(far, near), NO_EDITS, tmp_path / "out.parquet", ExportOptions(merge=True))
    assert pq.read_table(tmp_path / "out.parquet")["until"].to_pylist() == TIMES


def test_an_order_by_label_is_no_longer_claimed(tmp_path):
    order = [pq.SortingColumn(1), pq.SortingColumn(4)]
    table = pa.table(FLOWS.sort_values(["proto", "Label"]).to_dict("list"))
    out = exported(tmp_path, parquet(table, sorting_columns=order), edits({0: "Worm"}))
    assert pq.read_metadata(out).row_group(0).sorting_columns == (order[0],)
