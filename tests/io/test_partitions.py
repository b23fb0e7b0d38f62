import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.dataset as ds
import pytest

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.reading import read_table
from ncrt_core.io.row_groups import as_table, find_pieces
from ncrt_core.io.sources import find_sources
from ncrt_core.session.launch import offered_files
from ncrt_core.session.session import open_files
from tests.helpers import export, opened
from tests.io.samples import NO_EDITS, edits, save, write_export, zipped

FOLDERS = {
    "hour=1/label=DoS": [0, 1],
    "hour=1/label=Web Attack%2FXSS": [2, 3],
    "hour=2/label=DoS": [4],
    "hour=2/label=__HIVE_DEFAULT_PARTITION__": [5],
}
LABELS = ["DoS", "DoS", "Web Attack/XSS", "Web Attack/XSS", "DoS", None]
WHOLE = pd.DataFrame({"n": range(6), "hour": [1, 1, 1, 1, 2, 2], "label": LABELS})
CHANGES = edits({0: "Web Attack/XSS", 4: "é=1"}, leave_out=np.arange(6) == 1)
CORRECTED = WHOLE.assign(label=["Web Attack/XSS", *LABELS[1:4], "é=1", None]).drop(index=1)


@pytest.fixture
def flows(tmp_path):
    for folder, rows in FOLDERS.items():
        save(tmp_path, f"flows/{folder}/part-0.parquet", pd.DataFrame({"n": rows}).to_parquet())
    for name in ("_SUCCESS", "_metadata", "_temporary/0/part-1.parquet"):
        save(tmp_path, f"flows/{name}", "unfinished")
    return tmp_path / "flows"


def assert_rows(found, expected):
    pd.testing.assert_frame_equal(
        found.sort_values("n", ignore_index=True),
        expected.reset_index(drop=True),
        check_dtype=False,
    )


def by_pyarrow(folder):
    return ds.dataset(folder, partitioning="hive").to_table().to_pandas()


def test_keys_are_columns_however_the_folder_is_opened(flows):
    picked = offered_files(flows.parent, ())["flows/ (4 files)"]
    for paths in ([flows], picked, sorted(flows.glob("hour=*"))):
        assert_rows(read_table(find_sources(paths)).frame.drop(columns="source file"), WHOLE)
    assert_rows(as_table(*(piece.read() for piece in find_pieces([flows]))).frame, WHOLE)
    assert "./ (2 files)" in offered_files(flows / "hour=1", ())


def test_changed_rows_move_to_the_folder_of_their_new_label(flows, tmp_path):
    out, same = tmp_path / "out", "hour=1/label=Web Attack%2FXSS/part-0.parquet"
    write_export(opened(flows), CHANGES, out)
    assert_rows(by_pyarrow(out), CORRECTED)
    assert (out / same).read_bytes() == (flows / same).read_bytes()
    assert len(list((out / same).parent.iterdir())) == 2
    assert all(list(pd.read_parquet(f.open("rb"))) == ["n"] for f in out.rglob("*.parquet"))


def test_an_earlier_export_leaves_no_rows_behind(flows, tmp_path):
    for changes, expected in [(CHANGES, CORRECTED), (NO_EDITS, WHOLE), (CHANGES, CORRECTED)]:
        write_export(opened(flows), changes, tmp_path / "out")
        assert_rows(by_pyarrow(tmp_path / "out"), expected)


def test_rows_move_inside_a_zip_which_loses_its_stale_summary(flows, tmp_path):
    files = filter(Path.is_file, sorted(flows.rglob("*")))
    packed = zipped({str(file.relative_to(flows)): file.read_bytes() for file in files})
    write_export(opened(save(tmp_path, "flows.zip", packed)), CHANGES, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        archive.extractall(tmp_path / "out")
    assert_rows(by_pyarrow(tmp_path / "out"), CORRECTED)
    assert not (tmp_path / "out/_metadata").exists()


def test_a_merge_or_another_format_has_the_keys_as_columns(flows, tmp_path):
    write_export(opened(flows), CHANGES, tmp_path / "all.parquet", ExportOptions(merge=True))
    assert_rows(pd.read_parquet(tmp_path / "all.parquet"), CORRECTED)
    files = write_export(opened(flows), CHANGES, tmp_path / "out", ExportOptions(format="csv"))
    assert_rows(pd.concat(map(pd.read_csv, files)).astype({"label": "str"}), CORRECTED)
    assert files[0] == tmp_path / "out/hour-1/label-DoS/part-0.csv"


def test_partitions_with_the_same_bytes_are_different_files(flows, tmp_path):
    shutil.copytree(flows / "hour=2/label=DoS", flows / "hour=3/label=DoS")
    session = open_files(tmp_path / "workspace", [flows]).stored()
    shutil.rmtree(flows)
    assert len(set(session.dataset.scopes)) == 5
    export(session.refreshed(), tmp_path / "out")
    assert by_pyarrow(tmp_path / "out").query("n == 4")["hour"].tolist() == [2, 3]
