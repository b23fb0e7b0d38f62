import hashlib
from dataclasses import replace

import pandas as pd
import pytest

from ncrt_core.errors import InputError
from ncrt_core.io.reading import read_table, table_from_frame
from ncrt_core.io.sources import find_sources
from tests.helpers import opened
from tests.io.samples import CSV, FLOWS, context_of, labels_of, save, xlsx, zipped


def test_a_folder_gives_its_tables_in_order_and_nothing_else(tmp_path):
    names = ["b.csv", "a/z.parquet", "README.txt", ".hidden.csv", ".git/x.csv", "~$b.xlsx", "c.png"]
    for name in names:
        save(tmp_path, name, name)
    sources = find_sources([tmp_path])
    assert [source.name for source in sources] == ["a/z.parquet", "b.csv"]
    assert sources[1].checksum == hashlib.sha256(b"b.csv").hexdigest()


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    paths = [save(tmp_path, f"{day}/zeek/conn.log", day) for day in ("mon", "tue")]
    assert [s.name for s in find_sources(paths)] == ["mon/zeek/conn.log", "tue/zeek/conn.log"]


def test_two_copies_of_a_file_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.csv and b\.csv are the same file"):
        find_sources([save(tmp_path, name, CSV) for name in ("a.csv", "b.csv")])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv does not exist"):
        find_sources([tmp_path / "gone.csv"])


def test_a_copy_with_no_extension_reads_the_same(tmp_path):
    (source,) = find_sources([save(tmp_path, "t.xlsx", xlsx(FLOWS))])
    copy = replace(source, path=source.path.rename(tmp_path / "0a1b"))
    pd.testing.assert_frame_equal(read_table([copy]).frame, FLOWS)


def test_columns_are_matched_by_name_across_files_and_members(tmp_path):
    save(tmp_path, "a.csv", "x, y, Label\n1,2,p\n")
    save(tmp_path, "b.zip", zipped({"1.csv": "label,y,x,z\nq,2.5,3,7\n", "2.tsv": "x\ty\n5\t6\n"}))
    data = opened(tmp_path)
    assert data.table.source_rows == (1, 2)
    assert data.features.astype(float).fillna(0).to_dict("list") == {
        "x": [1, 3, 5],
        "y": [2, 2.5, 6],
        "z": [0, 7, 0],
    }
    assert labels_of(data) == ["p", "q", None]
    assert data.table.frame["source file"].tolist() == ["a.csv", "b.zip/1.csv", "b.zip/2.tsv"]
    assert context_of(data) == {"source file"}


def test_an_unrelated_table_in_the_folder_is_named(tmp_path):
    save(tmp_path, "flows.csv", CSV)
    save(tmp_path, "glossary.csv", "name,meaning\nport,a number\n")
    with pytest.raises(InputError, match=r"glossary\.csv has few columns in common"):
        opened(tmp_path)


def test_any_dataframe_becomes_a_table_and_stays_as_it_was():
    frame = pd.DataFrame([[1, [1], "a", 2], [2, {}, "b", 3]], [9, 9], [0, " x", "x", "x.1"])
    before = frame.copy(deep=True)
    table = table_from_frame(frame).frame
    table.iloc[0, 0] = 7
    assert table.to_dict() == {
        "0": {0: 7, 1: 2},
        "x": {0: "[1]", 1: "{}"},
        "x.2": {0: "a", 1: "b"},
        "x.1": {0: 2, 1: 3},
    }
    pd.testing.assert_frame_equal(frame, before)
