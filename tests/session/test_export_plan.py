"""What is said of an export is true of its file."""

import re

import pandas as pd
import pytest

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.session.export.change_log import change_log
from ncrt_core.session.export.plan import Extras, plan_export
from ncrt_core.session.export.provenance import held_out_changes, origins, remarks
from ncrt_core.session.export.writing import write_planned
from ncrt_core.session.report.html_report import html_report
from ncrt_core.session.session import open_session
from tests.helpers import decide, labels_now, open_file, planned, scan_file

MERGED = ExportOptions(merge=True)


@pytest.fixture
def split(workspace, tmp_path):
    """Opens rows 0 to 5 of one file and 6 to 8 of another, with the given hold-out."""
    (tmp_path / "a.csv").write_text("x,label\n1,ok\n1,ok\n2,ok\n3,DoS\n4,Worm\n5,\n")
    (tmp_path / "b.csv").write_text("x,label\n2,ok\n6,ok\n7,DoS\n")
    paths = tmp_path / "a.csv", tmp_path / "b.csv"
    return lambda *held: open_session(workspace, open_file(workspace, *paths, holdout=held))


def written(plan, folder):
    return pd.read_csv(write_planned(plan, folder / "out.csv")[0])


def said(plan):
    return " ".join(remark.text for remark in remarks(plan))


def test_the_preview_and_the_report_count_the_rows_of_the_file(split, tmp_path):
    session = decide(split("b.csv"), [2, 3], Kind.RELABEL, "Scan", how="selection")
    session = decide(session, [4], Kind.DROP)
    options = ExportOptions(merge=True, distinct=True, drop_twins=True)
    plan = plan_export(session, options, Extras())
    assert written(plan, tmp_path)["x"].tolist() == [1, 3, 5, 2, 6, 7]
    assert plan.balance.set_index("class").T.to_dict("list") == {
        # before, left out, lost, gained, after, held out
        "ok": [5, 2, 0, 0, 3, 2],
        "DoS": [2, 0, 1, 0, 1, 1],
        "Worm": [1, 1, 0, 0, 0, 0],
        "Scan": [0, 0, 0, 1, 1, 0],
        "(no label)": [1, 0, 0, 0, 1, 0],
    }
    assert plan.changes.to_numpy().tolist() == [["DoS", "Scan", 1]]
    assert origins(plan).drop(columns="who").to_numpy().tolist() == [
        ["#1", "selection", 1, 0],
        ["#2", "row by row", 0, 1],
    ]
    assert 'new class "Scan"' in said(plan)
    assert "Only held-out rows are left of DoS" in said(plan)
    report = html_report(plan)
    for words in ("holds 6 of 9 rows", "No row is left of Worm", "identical rows (1)"):
        assert words in report


def test_a_bulk_action_stops_applying_to_rows_while_they_are_held_out(split, tmp_path):
    session = decide(split(), [7], Kind.RELABEL, "Worm")
    decide(session, [0, 6, 7], Kind.RELABEL, "DoS", how="group")
    session = split("b.csv")
    plan = plan_export(session, MERGED, Extras())
    assert written(plan, tmp_path)["label"][[0, 6, 7]].tolist() == ["DoS", "ok", "Worm"]
    assert "#2 no longer applies to 2 held-out rows" in said(plan)
    assert "Held out: 3 rows, 1 relabelled" in said(plan)
    assert held_out_changes(plan).drop(columns="who").to_numpy().tolist() == [
        [7, "ok", "Worm", "row"]
    ]
    assert len(change_log(session)) == 2
    assert labels_now(split())[[6, 7]].tolist() == ["DoS", "DoS"]


def test_a_merged_export_tells_the_split_unless_a_column_does(split, tmp_path):
    def merged(*held):
        return written(plan_export(split(*held), MERGED, Extras()), tmp_path)

    assert merged("b.csv")["ncrt_split"].tolist() == ["train"] * 6 + ["test"] * 3
    assert list(merged()) == ["x", "label"]
    for name, day in (("a.csv", 1), ("b.csv", 2)):
        pd.read_csv(tmp_path / name).assign(day=day).to_csv(tmp_path / name, index=False)
    assert list(merged("day=2")) == ["x", "label", "day"]


def test_held_out_rows_are_not_counted_as_waiting_for_a_decision(session, tmp_path):
    flows = pd.read_csv(tmp_path / "flows.csv")[:6000]
    flows.assign(split=["train", "test"] * 3000).to_csv(tmp_path / "t.csv", index=False)
    session = scan_file(session.workspace, tmp_path / "t.csv", holdout=("split=test",))
    training, held = ((session.status[side::2] == Status.NOISY).sum() for side in (0, 1))
    words = said(plan_export(session, ExportOptions(), Extras()))
    assert f"{training} noisy training rows undecided" in words
    assert f"proposes a change for {held} held-out rows" in words
    assert re.search(rf"noisy</td>\D+{training}\D+{held}<", html_report(planned(session)))


def test_the_report_owns_up_to_proposals_from_a_scan_with_other_evidence(session, tmp_path):
    session = decide(session, [0, 1], Kind.ACCEPT, "Worm", how="accept all")
    assert "came from a scan" not in html_report(planned(session))
    dataset = open_file(session.workspace, tmp_path / "flows.csv", ignore=("duration",))
    report = html_report(planned(open_session(session.workspace, dataset)))
    assert "2 changed labels came from a scan that was made before a change of the col" in report
    assert "No scan was run" not in report
