import gzip
import json
import subprocess
import sys

import pandas as pd
import pytest

import ncrt_core
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import UNDO
from ncrt_core.samples.demo import demo_flows
from ncrt_core.workspace.action_log import reverse
from ncrt_core.workspace.datasets import list_datasets
from tests.helpers import decide

RULES = """
[[rule]]
name = "inside scan"
replace = "Benign"
with = "Port scan"
where = [
  { column = "src_ip", networks = ["192.168.10.8/32"] },
  { column = "ending", values = ["unanswered"] },
]
"""


def changed_lines(first, second):
    pairs = zip(first.read_bytes().splitlines(), second.read_bytes().splitlines(), strict=True)
    return [line - 1 for line, (old, new) in enumerate(pairs) if old != new]


def test_help_loads_no_heavy_library():
    script = "import sys, ncrt_core.cli as c; c.build_parser(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_inspect_reads_a_file_with_no_header(ncrt, public_data):
    facts = json.loads(ncrt("inspect", public_data / "nsl-kdd/KDDTrain+_20Percent.txt", "--json"))
    assert (facts["rows"], len(facts["classes"]), len(facts["features"])) == (25_192, 22, 41)
    assert facts["classes"]["normal"] == 13_449


def test_column_choices_are_remembered_until_changed(ncrt, session):
    def features(*options):
        return json.loads(ncrt("inspect", "flows.csv", "--json", *options))["features"]

    assert "duration" not in features("--ignore", "duration", "--use", "src_port")
    assert features() == features("--ignore", "duration")
    assert {"duration", "src_port"} <= set(features("--use", "duration"))


@pytest.mark.parametrize(("name", "read"), [("r.csv", pd.read_csv), ("r.parquet", pd.read_parquet)])
def test_the_report_is_the_one_that_python_gives(ncrt, session, name, read):
    ncrt("scan", "flows.csv", "--seed", 2, "--theta-p", 0.3, "--confidence", 99.5, "--out", name)
    expected = ncrt_core.scan("flows.csv", seed=2, theta_p=0.3, confidence=99.5).to_frame()
    pd.testing.assert_frame_equal(read(name), expected, check_dtype=False)


def test_a_scan_alone_changes_no_byte_of_the_export(ncrt, session, tmp_path):
    ncrt("export", "flows.csv", "--out", "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "flows.csv").read_bytes()


def test_accept_all_is_one_decision_that_spares_earlier_ones_and_can_be_undone(
    ncrt, session, tmp_path
):
    ncrt("scan", "flows.csv", "--confidence", 99, "--out", "report.csv")
    noisy = pd.read_csv("report.csv").query("status == 'noisy'")
    decide(session, noisy["row"][:1], Kind.KEEP)
    ncrt("export", "flows.csv", "--accept-all", "--out", "out.csv", "--log", "log.csv")
    assert changed_lines(tmp_path / "flows.csv", tmp_path / "out.csv") == noisy["row"].tolist()[1:]
    assert (
        pd.read_csv("out.csv")["label"][noisy["row"][1:]].tolist() == noisy["proposed"].tolist()[1:]
    )
    assert len(pd.read_csv("log.csv")) == len(noisy)
    _, accepted = session.refreshed().history.actions
    reverse(session.workspace, session.act(UNDO), accepted.act.id)
    ncrt("export", "flows.csv", "--out", "out.csv")
    assert changed_lines(tmp_path / "flows.csv", tmp_path / "out.csv") == []


def test_injected_noise_is_exported_and_accepting_mends_most_of_it(ncrt, session, tmp_path):
    noise = ["flows.csv", "--noise", "uniform-20", "--seed", 4]
    assert "precision" in ncrt("scan", *noise)
    ncrt("export", *noise, "--out", "noisy.csv")
    ncrt("export", *noise, "--out", "mended.csv", "--accept-all")
    noisy, mended = (
        changed_lines(tmp_path / "flows.csv", tmp_path / n) for n in ("noisy.csv", "mended.csv")
    )
    assert len(noisy) == pytest.approx(0.2 * len(session.status), rel=0.1)
    assert len(mended) < len(noisy) / 3


def test_rules_apply_to_a_new_capture_and_a_dry_run_stores_nothing(ncrt, session, tmp_path):
    (tmp_path / "rules.toml").write_text(RULES)
    week = pd.read_csv("flows.csv").iloc[::2]
    week.to_csv("next.csv", index=False)
    hits = (week["ending"] == "unanswered") & (week["label"] == "Benign")
    assert f"relabels {hits.sum()} rows" in ncrt(
        "export", "next.csv", "--rules", "rules.toml", "--dry-run"
    )
    assert not session.workspace.query("SELECT * FROM actions")
    for _ in range(2):
        ncrt(
            "export", "next.csv", "--rules", "rules.toml", "--out", "out.csv", "--report", "r.html"
        )
    assert (
        changed_lines(tmp_path / "next.csv", tmp_path / "out.csv")
        == hits.to_numpy().nonzero()[0].tolist()
    )
    assert len(session.workspace.query("SELECT * FROM actions")) == 1
    assert "inside scan" in (tmp_path / "r.html").read_text()


def test_a_rule_about_a_missing_column_is_an_error_and_applies_nothing(ncrt, session, tmp_path):
    (tmp_path / "rules.toml").write_text(RULES + RULES.replace("ending", "state"))
    ncrt(
        "export",
        "flows.csv",
        "--rules",
        "rules.toml",
        "--out",
        "out.csv",
        fails='no column "state"',
    )
    assert not session.refreshed().history.actions
    assert not (tmp_path / "out.csv").exists()


def test_held_out_rows_are_not_accepted_in_bulk(ncrt, session, tmp_path):
    flows = pd.read_csv("flows.csv")
    flows[::2].to_csv("train.csv", index=False)
    flows[1::2].to_csv("test.csv", index=False)
    assert "test split" in ncrt("inspect", "train.csv", "test.csv")
    ncrt("scan", "train.csv", "test.csv", "--holdout", "test.csv")
    flows[:9].to_csv("more.csv", index=False)
    assert json.loads(ncrt("inspect", "more.csv", "test.csv", "train.csv", "--json"))["held_out"]
    export = ["export", "train.csv", "test.csv", "--accept-all", "--out", "out"]
    ncrt(*export, "--log", "out/test.csv", fails="two outputs")
    ncrt(*export, "--log", "more.csv/log.csv", fails="cannot be written")
    ncrt(*export)
    assert changed_lines(tmp_path / "train.csv", tmp_path / "out/train.csv")
    assert not changed_lines(tmp_path / "test.csv", tmp_path / "out/test.csv")


def test_rows_can_be_left_out_and_columns_added(ncrt, session):
    decide(decide(session, [0], Kind.DROP), [1], Kind.UNSURE)

    def exported(*options):
        ncrt("export", "flows.csv", "--out", "out.csv", "--annotate", *options)
        return pd.read_csv("out.csv")

    assert exported("--leave-out", "none")["ncrt_decision"][:3].tolist() == [
        "drop",
        "unsure",
        "undecided",
    ]
    assert exported()["ncrt_decision"][0] == "unsure"
    tidy = exported("--leave-out", "unsure", "--leave-out", "suspect")
    assert set(tidy["ncrt_status"]) == {"clean"}
    assert len(tidy) == (session.status[2:] == 0).sum()


def test_decisions_are_not_applied_to_a_file_that_has_changed(ncrt, session):
    decide(session, [0], Kind.RELABEL, "Worm")
    pd.read_csv("flows.csv")[1:].to_csv("flows.csv", index=False)
    ncrt("export", "flows.csv", "--out", "out.csv", fails="has changed since it was reviewed")


@pytest.mark.parametrize(
    "words",
    [
        ["scan", "flows.csv", "--out", "flows.csv"],
        ["export", "flows.csv", "--accept-all", "--out", "./flows.csv"],
        ["export", "flows.csv", "--accept-all", "--out", "."],
        ["export", "flows.csv", "--out", "o.csv", "--log", "flows.csv"],
    ],
)
def test_the_source_is_never_overwritten(ncrt, session, tmp_path, words):
    before = (tmp_path / "flows.csv").read_bytes()
    ncrt(*words, fails="never overwritten")
    assert (tmp_path / "flows.csv").read_bytes() == before
    assert not session.refreshed().history.actions


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", [], "is empty"),
        (b"a,b,label\n", [], "bad.csv"),
        (b"a,b,label\n1,2,x\n3,4,x\n", [], "one class"),
        (b"a,b,label\n1,2,x\n3,4,y\n5,6,7,8,x\n", [], "line 4"),
        (gzip.compress(b"a,b,label\n" + b"1,2,x\n3,4,y\n" * 500, mtime=0)[:-20], [], "bad.csv"),
        (b"\xd4\xc3\xb2\xa1" + bytes(40), [], "CICFlowMeter"),
        (b"a,b,label\n1,2,x\n3,4,y\n", ["--label", "lable"], 'Did you mean "label"?'),
        (b"a,b,label\n1,2,x\n3,4,y\n", ["--noise", "missed-20"], "--benign"),
        (b"a,b,label\n1,2,x\n3,4,y\n", ["--theta-h", "7"], "from 0 to 1"),
        (b"a,b,label\n1,2,x\n3,4,y\n", ["--method", "magic"], "invalid choice"),
    ],
)
def test_bad_input_gets_one_line_and_stores_nothing(
    ncrt, workspace, tmp_path, content, options, cause
):
    (tmp_path / "bad.csv").write_bytes(content)
    ncrt("scan", "bad.csv", *options, fails=cause)
    assert not list_datasets(workspace)
    assert not list((workspace.folder / "sources").iterdir())


def test_a_new_numeric_label_stays_a_number_in_the_report(ncrt, session, tmp_path):
    flows = pd.read_csv("flows.csv")
    flows.assign(label=(flows["label"] != "Benign") * 1.0).to_parquet("t.parquet")
    (tmp_path / "r.toml").write_text(RULES.replace("Benign", "0").replace("Port scan", "2"))
    ncrt("export", "t.parquet", "--rules", "r.toml", "--out", "o.parquet")
    ncrt("scan", "t.parquet", "--with-decisions", "--out", "r.parquet")
    assert set(pd.read_parquet("r.parquet")["proposed"]) == {0, 1, 2}


def test_accept_all_needs_a_scan(ncrt, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,label\n1,2,x\n3,4,y\n")
    ncrt("export", "t.csv", "--accept-all", "--out", "o.csv", fails="has not been scanned")


def test_a_label_cannot_drive_the_terminal(ncrt, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,label\n1,2,\x1b[2Jx\n3,4,y\n5,6,y\n")
    assert "\\x1b[2Jx" in ncrt("inspect", "t.csv")


def test_new_traffic_is_judged_by_the_old_decisions_and_exported(ncrt, session, tmp_path):
    flows = pd.read_csv(tmp_path / "flows.csv")
    was_dos = (flows["label"] == "DoS").to_numpy()
    decide(session, was_dos.nonzero()[0], Kind.RELABEL, "Flood")
    new = flows[was_dos & (demo_flows()[1] == "DoS")].head(50).assign(label="Benign")
    new.to_csv(tmp_path / "new.csv", index=False)
    ncrt("scan", "new.csv", fails="--like")
    out = ncrt("scan", "new.csv", "--like", "flows.csv", "--out", "report.csv")
    assert "Unlike anything in the reviewed table: 0 rows" in out
    ncrt("export", "new.csv", "--accept-all", "--out", "fixed.csv")
    assert (pd.read_csv(tmp_path / "fixed.csv")["label"] == "Flood").mean() > 0.9
    ncrt("scan", "flows.csv", "--like", "flows.csv", "--scheduler", "x", fails="cannot be used")


def test_new_traffic_with_no_labels_takes_them_only_when_asked(ncrt, session, tmp_path):
    new = pd.read_csv(tmp_path / "flows.csv")[::20]
    new.drop(columns="label").to_csv(tmp_path / "new.csv", index=False)
    ncrt("scan", "new.csv", "--like", "flows.csv")
    assert "changed 0 labels" in ncrt("export", "new.csv", "--accept-all", "--out", "fixed.csv")
    ncrt("export", "new.csv", "--accept-unlabelled", "--out", "fixed.csv")
    assert (pd.read_csv(tmp_path / "fixed.csv")["label"] == new["label"].to_numpy()).mean() > 0.9
