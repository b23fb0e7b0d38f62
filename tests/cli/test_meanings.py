import json

import numpy as np
import pytest

import ncrt_core
from ncrt_core.io.sources import find_sources
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.review.decisions import Kind
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.opening import read_sources
from ncrt_core.session.session import open_session
from ncrt_core.workspace.datasets import Dataset, keep_bytes, save_dataset
from ncrt_core.workspace.options import remember_options
from tests.helpers import decide, scan_file, small_flows

RULE = '[[rule]]\nname = "r"\nreplace = "{}"\nwith = "{}"\nwhere = [{{ column = "{}", min = {} }}]'


def inspected(ncrt, *words):
    return json.loads(ncrt("inspect", "flows.csv", "--json", *words))


def test_fields_and_benign_classes_are_shown_and_remembered(ncrt, tmp_path):
    flows = small_flows().assign(label=["a", "b", "c"] * 80)
    flows.to_csv(tmp_path / "flows.csv", index=False)
    inspected(ncrt, "--field", "payload_out=bytes", "--benign", "b", "--benign", "a")
    facts = inspected(ncrt, "--field", "duration=")
    assert facts["fields"] == {"packets": "packets", "payload_out": "bytes"}
    assert (facts["benign"], facts["benign_classes"]) == ("b", ["b", "a"])
    assert "Payload bytes out" in ncrt("inspect", "flows.csv")
    ncrt("inspect", "flows.csv", "--field", "bytes", fails="MEANING=COLUMN")
    result = ncrt_core.scan(flows, benign=["a", "b"], grouping="binary", fields={"bytes": None})
    assert result.classes == ("Benign", "Attack")


def test_a_table_with_no_label_is_labelled_by_rules_and_opens_again(ncrt, tmp_path):
    (tmp_path / "flows.csv").write_text("history,conn_state,bytes\nS,S0,0\nShA,SF,70\n")
    (tmp_path / "rules.toml").write_text(RULE.format("", "web", "bytes", 1))
    assert inspected(ncrt)["unlabelled"] == 2
    ncrt("scan", "flows.csv", fails="has no labels to judge")
    with pytest.raises(ncrt_core.InputError, match="has no labels to judge"):
        ncrt_core.scan(tmp_path / "flows.csv")
    ncrt("export", "flows.csv", "--rules", "rules.toml", "--out", "out.csv")
    text = (tmp_path / "out.csv").read_text()
    assert text == "history,conn_state,bytes,label\nS,S0,0,\nShA,SF,70,web\n"
    session = ncrt_core.open(tmp_path / "out.csv", workspace=tmp_path / "workspace")
    assert session.scan().to_frame()["status"].tolist() == ["unlabelled", "clean"]


def test_a_changed_row_takes_its_new_classs_dashes(ncrt, tmp_path):
    rows = "".join(f"{n % 7},normal,---,---\n{n % 5},victim,dos,4\n" for n in range(30))
    (tmp_path / "flows.csv").write_text("Bytes,class,attackType,attackID\n" + rows)
    (tmp_path / "rules.toml").write_text(RULE.format("victim", "normal", "Bytes", 4))
    ncrt("export", "flows.csv", "--rules", "rules.toml", "--out", "out.csv")
    expected = rows.replace("4,victim,dos,4", "4,normal,---,---")
    assert (tmp_path / "out.csv").read_text().partition("\n")[2] == expected


UGR = "2016-03-18 10:52:00,0.4,10.2.3.4,10.9.8.7,4100,80,TCP,.AP.SF,0,0,6,{},{}\n"
KDD = "0,tcp,http,SF,{}," + "0," * 36 + "{}\n"


@pytest.mark.parametrize(
    ("row", "header", "middle", "label"),
    [
        ("{0},{1},normal\n", "bytes,label,type\n", "", "label"),
        (UGR, "", "", "column 13"),
        (KDD, "", ",".join([*(f"f{n}" for n in range(41)), "class\n"]), "label"),
    ],
    ids=["a flag", "a numbered column", "a header among the rows"],
)
def test_a_stored_dataset_keeps_its_label_column_and_its_decisions(
    ncrt, workspace, tmp_path, row, header, middle, label
):
    """It is stored here as a version that knew fewer columns stored it."""
    rows = [row.format(n % 9, n % 2).replace("1,normal", f"1,worm{n % 4}") for n in range(40)]
    (tmp_path / "flows.csv").write_text("".join([header, *rows[:20], middle, *rows[20:]]))
    files = (keep_bytes(workspace, find_sources([tmp_path / "flows.csv"])[0]),)
    if not header:  # it kept none for a table that only an experiment had used
        remember_options(workspace, files, TableOptions(label))
    decide(open_session(workspace, save_dataset(workspace, Dataset(files, label))), [1], Kind.DROP)
    assert "Wrote 39 rows" in ncrt("export", "flows.csv", "--out", "out.csv")
    assert not ncrt.told


def test_stored_noise_stays_where_it_was_when_the_features_change(workspace, tmp_path, monkeypatch):
    small_flows().to_csv(tmp_path / "flows.csv", index=False)
    old = scan_file(workspace, tmp_path / "flows.csv", noise=Noise("boundary", 20))
    elsewhere = np.random.default_rng(0).random((240, 2))
    monkeypatch.setattr("ncrt_core.pipeline.injection.noise._places", lambda _: elsewhere)
    read_sources.cache_clear()
    now = old.refreshed()
    assert np.array_equal(now.data.labels.codes, old.data.labels.codes)
    assert now.scan == old.scan
