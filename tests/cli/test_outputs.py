"""An output never becomes an input, replaces one, or hides its format."""

from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def data(ncrt):
    Path("data").mkdir()
    Path("data/a.csv").write_text("size,label\n1,ok\n2,DoS\n")
    Path("data/b.csv").write_text("size,label\n3,ok\n4,DoS\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("export data --out data/corrected", "inside data/"),
        ("export data --merge --out data/all.csv", "inside data/"),
        ("export data --out out --log data/log.csv", "inside data/"),
        ("scan data --out data/report.csv", "inside data/"),
        ("export data/a.csv --out out.jsonl", "would hold CSV"),
        ("export data/a.csv --out out.arff.gz", "would hold CSV"),
        ("export data/a.csv --out out.tsv", "would hold CSV"),
        ("export data --out out --log log.jsonl", "would hold CSV"),
        ("export data --out out --report report.csv", "would hold HTML"),
        ("export data --out out --log logs/", "names a folder"),
        ("export data --out out --log out", "cannot be written"),
        ("export data/a.csv --out data/b.csv/", "not a folder"),
    ],
)
def test_a_harmful_output_is_refused_and_nothing_is_written(ncrt, words, cause):
    ncrt(*words.split(), fails=cause)
    written = {str(path) for path in Path().rglob("*") if path.parts[0] != "workspace"}
    assert written == {"data", "data/a.csv", "data/b.csv"}


def test_what_is_never_read_as_a_table_may_lie_in_the_folder(ncrt):
    for _ in range(2):
        said = ncrt("export", "data", "--out", "data/.fixed", "--report", "data/report.html")
        assert "Wrote 4 rows" in said


def test_a_closing_slash_makes_a_folder(ncrt):
    ncrt("export", "data/a.csv", "--out", "new/")
    assert Path("new/a.csv").read_bytes() == Path("data/a.csv").read_bytes()


def test_the_table_that_was_learnt_from_is_never_overwritten(ncrt, session):
    before = Path("flows.csv").read_bytes()
    pd.read_csv("flows.csv")[::100].to_csv("new.csv", index=False)
    ncrt("scan", "new.csv", "--like", "flows.csv")
    ncrt("export", "new.csv", "--out", "flows.csv", fails="never overwritten")
    ncrt("export", "new.csv", "--out", "o.csv", "--log", "flows.csv", fails="never overwritten")
    ncrt("scan", "new.csv", "--out", "flows.csv", fails="never overwritten")
    assert Path("flows.csv").read_bytes() == before
