import gzip
import io
import zipfile

import pandas as pd
import pytest

from ncrt_core.errors import InputError
from ncrt_core.io.atomic import atomic_write
from ncrt_core.io.export.outputs import ExportOptions, plan_outputs
from ncrt_core.io.sheets import write_sheet
from ncrt_core.schema.edits.relabelling import suggests_merge
from tests.helpers import labelled, opened, sheet_bytes
from tests.io.samples import CSV, FLOWS, NO_EDITS, edits, save, write_export, zeek, zipped

BENIGN, ATTACKS = "x,label\n1.50,ok\n2,ok", "x,label\n3,dos\n4,dos\n"


@pytest.fixture
def two_files(tmp_path):
    save(tmp_path, "in/a.csv", BENIGN)
    save(tmp_path, "in/b.csv.gz", gzip.compress(ATTACKS.encode()))
    return opened(tmp_path / "in")


def test_each_source_gives_one_file(tmp_path, two_files):
    result = write_export(two_files, edits({2: "ok"}), tmp_path / "out")
    assert [path.name for path in result] == ["a.csv", "b.csv.gz"]
    assert result[0].read_text() == BENIGN
    assert gzip.decompress(result[1].read_bytes()) == b"x,label\n3,ok\n4,dos\n"
    as_parquet = plan_outputs(two_files.table, ExportOptions(format="parquet"))
    assert [output.name for output in as_parquet] == ["a.parquet", "b.parquet"]


def test_merging_is_suggested_when_a_one_class_file_becomes_mixed(tmp_path, two_files):
    assert not suggests_merge(two_files, edits({0: "ok"}))
    assert suggests_merge(two_files, edits({0: "dos"}))
    write_export(two_files, edits({0: "dos"}), tmp_path / "all.csv", ExportOptions(merge=True))
    assert (tmp_path / "all.csv").read_text() == "x,label\n1.50,dos\n2,ok\n3,dos\n4,dos\n"


def test_merged_zeek_logs_are_one_zeek_log(tmp_path):
    logs = save(tmp_path, "a.log", zeek(FLOWS[:2])), save(tmp_path, "b.log", zeek(FLOWS[2:]))
    write_export(opened(*logs), NO_EDITS, tmp_path / "all.log", ExportOptions(merge=True))
    assert (tmp_path / "all.log").read_bytes() == zeek(FLOWS)


def test_unlike_files_merge_by_column_name(tmp_path):
    paths = save(tmp_path, "a.csv", BENIGN), save(tmp_path, "b.tsv", "Label\ty\tx\ndos\t7\t3\n")
    write_export(opened(*paths), edits({2: "scan"}), tmp_path / "o.csv", ExportOptions(merge=True))
    assert (tmp_path / "o.csv").read_text() == "x,label,y\n1.5,ok,\n2,ok,\n3,scan,7\n"


def test_a_file_without_labels_gains_the_column(tmp_path):
    paths = save(tmp_path, "a.csv", ATTACKS + "5,ok\n"), save(tmp_path, "b.csv", "x,y\n1,2\n3,4\n")
    write_export(opened(*paths), edits({4: "ok"}), tmp_path / "out")
    assert (tmp_path / "out/b.csv").read_text() == "x,y,label\n1,2,\n3,4,ok\n"


def test_a_zip_comes_back_as_one_zip(tmp_path):
    members = {"day/a.csv": BENIGN, "README.md": "Flows", "b.csv": ATTACKS}
    data = opened(save(tmp_path, "t.zip", zipped(members)))
    write_export(data, edits({2: "ok"}), tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        written = {name: archive.read(name).decode() for name in archive.namelist()}
    assert written == members | {"b.csv": "x,label\n3,ok\n4,dos\n"}
    with pytest.raises(InputError, match="holds 2 tables"):
        write_export(data, NO_EDITS, tmp_path / "out.csv")


@pytest.mark.parametrize("dest", ["out.csv", "out.csv.gz", "out.csv.bz2", "out.zip"])
@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz"])
def test_compression_follows_the_destinations_name(tmp_path, name, dest):
    FLOWS.to_csv(tmp_path / name, index=False)
    write_export(opened(tmp_path / name), NO_EDITS, tmp_path / dest)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / dest), FLOWS)


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="--format parquet"):
        write_export(opened(save(tmp_path, "t.csv", CSV)), NO_EDITS, tmp_path / "out.parquet")


@pytest.mark.parametrize("cells", [("0.0", "1.0"), ("FALSE", "TRUE"), ("-1", "+1"), ("a", " B ")])
def test_a_changed_row_is_spelled_like_the_others_of_its_class(tmp_path, cells):
    old, new = cells
    data = opened(save(tmp_path, "t.csv", f"x,label\n1,{new}\n2,{old}\n"))
    write_export(data, edits({1: data.labels.names[1].lower()}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == f"x,label\n1,{new}\n2,{new}\n"


def test_sources_are_never_overwritten(tmp_path):
    source, original = save(tmp_path, "t.csv", CSV), save(tmp_path, "original.csv", "kept")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for dest in (source, tmp_path, tmp_path / "soft.csv", tmp_path / "hard.csv", original):
        with pytest.raises(InputError, match="never overwritten"):
            write_export(opened(source), edits({0: "DoS"}), dest, protected=[original])
    assert (source.read_text(), original.read_text()) == (CSV, "kept")


def test_a_changed_source_leaves_nothing_written(tmp_path, two_files):
    save(tmp_path, "in/b.csv.gz", gzip.compress(b"x,label\n4,dos\n3,dos\n"))
    with pytest.raises(InputError, match=r"b\.csv\.gz has changed"):
        write_export(two_files, edits({2: "ok"}), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_label_that_the_encoding_lacks_is_refused(tmp_path):
    data = opened(save(tmp_path, "t.csv", CSV.encode("cp1252")))
    with pytest.raises(InputError, match="Windows-1252"):
        write_export(data, edits({0: "攻击"}), tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("options", "ids"),
    [(ExportOptions(distinct=True), [0, 2, 3, 5]), (ExportOptions(drop_twins=True), [0, 1, 2, 5])],
)
def test_identical_rows_can_be_left_out(tmp_path, options, ids):
    frame = pd.DataFrame({"id": range(6), "x": [1, 1, 1, 2, 2, 2], "label": list("abbaaa")})
    data = labelled(frame.assign(split=["train"] * 5 + ["test"]), holdout=("split=test",))
    write_export(data, edits({1: "a"}), tmp_path / "out.csv", options)
    assert pd.read_csv(tmp_path / "out.csv").id.tolist() == ids


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = save(tmp_path, "report.csv", "old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report.csv", "old")]


def test_in_a_csv_sheet_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "@SUM(A1)", "-2+3", "-1", "plain"]
    frame = pd.DataFrame({"=a": texts, "b": pd.Categorical(texts), "n": -1.5})
    safe = ["'=1+1", "'@SUM(A1)", "'-2+3", "-1", "plain"]
    assert pd.read_csv(io.BytesIO(sheet_bytes(frame))).to_dict("list") == {
        "'=a": safe,
        "b": safe,
        "n": [-1.5] * 5,
    }
    write_sheet(frame, tmp_path / "report.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "report.parquet"), frame)
