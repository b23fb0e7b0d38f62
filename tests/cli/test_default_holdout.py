"""What names call a test split is held out, unless somebody says otherwise."""

import json
from pathlib import Path

import pandas as pd
import pytest

import ncrt_core
from ncrt_core.review.decisions import Kind
from ncrt_core.session.session import open_session
from tests.helpers import append_row, decide, open_file, small_flows

BOTH = "train.csv", "test.csv"


@pytest.fixture
def held(ncrt, tmp_path):
    small_flows().to_csv("train.csv", index=False)
    small_flows(100, seed=1).to_csv("test.csv", index=False)
    return lambda *words: json.loads(ncrt("inspect", *words, "--json"))["held_out"]


@pytest.fixture
def noisy_split(held):
    """Enough wrong labels for a scan to be sure that they are noise."""
    small_flows(1200).to_csv("train.csv", index=False)
    small_flows(1200, seed=1).to_csv("test.csv", index=False)


def test_test_labels_stay_unless_they_are_let_in(ncrt, held, noisy_split):
    def changed(*options):
        out = ncrt("scan", *BOTH, *options)
        told = ncrt.told
        ncrt("export", *BOTH, "--accept-all", "--out", "out")
        return out + told, [Path("out", n).read_bytes() != Path(n).read_bytes() for n in BOTH]

    said, files = changed()
    assert files == [True, False]
    assert "1,200 rows and 1,200 held out" in said
    assert "Holding out test.csv" in said
    counts = [
        int(line.split()[1].replace(",", "")) for line in said.splitlines() if line.startswith("  ")
    ]
    assert (sum(counts[:3]), sum(counts[3:])) == (1200, 1200)
    assert changed("--no-holdout")[1] == [True, True]
    assert held(*BOTH) == 0


@pytest.mark.parametrize("grown", BOTH)
def test_it_outlasts_an_appended_row(ncrt, held, grown):
    ncrt("scan", *BOTH)
    append_row(Path(grown))
    assert held(*BOTH) == 100 + (grown == "test.csv")


def test_so_does_a_split_that_was_named_by_hand(ncrt, held):
    Path("test.csv").rename("friday.csv")
    ncrt("scan", "train.csv", "friday.csv", "--holdout", "friday.csv")
    append_row(Path("friday.csv"))
    assert held("train.csv", "friday.csv") == 101
    assert held("friday.csv") == 0


@pytest.mark.parametrize("grown", BOTH)
def test_so_do_letting_it_in_and_the_column_roles(ncrt, held, grown):
    ncrt("export", *BOTH, "--no-holdout", "--ignore", "bytes", "--out", "out")
    append_row(Path(grown))
    facts = json.loads(ncrt("inspect", *BOTH, "--json"))
    assert (facts["held_out"], facts["features"]) == (0, ["duration", "packets"])
    small_flows(30, seed=2).to_csv("test2.csv", index=False)
    assert held(*BOTH, "test2.csv") == 30


def test_a_split_that_an_old_workspace_let_in_unasked_is_held_out_after_a_change(held, workspace):
    open_file(workspace, *BOTH)
    workspace.execute("UPDATE choices SET choices = json_remove(choices, '$.strict')")
    append_row(Path("train.csv"))
    assert held(*BOTH) == 100


def test_a_file_that_has_lost_a_chosen_column_still_opens(ncrt, held):
    Path("test.csv").rename("friday.csv")
    names = "train.csv", "friday.csv"
    ncrt("export", *names, "--holdout", "friday.csv", "--ignore", "bytes", "--out", "out")
    for name in names:
        pd.read_csv(name).drop(columns="bytes").to_csv(name, index=False)
    assert held(*names) == 100


def test_a_test_file_on_its_own_is_spared_what_was_done_to_the_whole(ncrt, held, noisy_split):
    def changed_alone(*options):
        said = ncrt("export", "test.csv", *options, "--out", "alone.csv")
        return said, Path("alone.csv").read_bytes() != Path("test.csv").read_bytes()

    ncrt("scan", *BOTH, "--no-holdout")
    ncrt("export", *BOTH, "--accept-all", "--out", "out")
    assert changed_alone()[1]
    held(*BOTH, "--holdout", Path("test.csv").resolve())
    said, changed = changed_alone()
    assert not changed
    assert "#1 no longer applies to 60 held-out rows" in said
    ncrt("scan", "test.csv")
    assert changed_alone("--accept-all")[1]


def test_a_scan_with_decisions_sees_no_bulk_action_on_held_out_rows(ncrt, held, workspace):
    ncrt("scan", *BOTH, "--with-decisions", "--out", "before.csv")
    session = open_session(workspace, open_file(workspace, *BOTH))
    decide(session, range(240, 300), Kind.RELABEL, "Worm", how="selection")
    ncrt("scan", *BOTH, "--holdout", "test.csv", "--with-decisions", "--out", "after.csv")
    pd.testing.assert_frame_equal(pd.read_csv("after.csv"), pd.read_csv("before.csv"))


def test_a_split_is_held_out_when_it_joins_files_that_were_opened_before(held, workspace):
    open_file(workspace, "train.csv", ignore=("bytes",))
    assert held(*BOTH) == 100


def test_a_stored_dataset_keeps_its_test_rows_in(held, workspace):
    open_file(workspace, *BOTH)
    small_flows(30, seed=2).to_csv("test2.csv", index=False)
    assert (held(*BOTH), held(*BOTH, "test2.csv")) == (0, 30)


def test_a_column_or_a_folder_can_name_the_split(held):
    flows = small_flows().assign(split=["train"] * 200 + ["test"] * 40)
    flows.assign(kind=flows["duration"] > 4).to_csv("one.csv", index=False)
    assert held("one.csv", "--label", "split") == 0
    for name, part in zip(BOTH, ("a.csv", "b.csv"), strict=True):
        Path(Path(name).stem).mkdir()
        Path(name).rename(Path(Path(name).stem, part))
    assert held("train", "test") == 100
    flows.to_csv("two.csv", index=False)
    assert held("two.csv") == 40


def test_another_label_column_keeps_the_split(ncrt, held):
    flows = small_flows().assign(day=[1] * 200 + [2] * 40, service=["a", "b"] * 120)
    flows.to_csv("one.csv", index=False)
    assert held("one.csv", "--holdout", "day=2") == held("one.csv", "--label", "service") == 40


def test_python_holds_it_out_too_and_can_opt_out(held, caplog):
    default = ncrt_core.scan(BOTH)
    assert "Holding out test.csv" in caplog.text
    named = ncrt_core.scan(BOTH, holdout="test.csv")
    pd.testing.assert_frame_equal(default.to_frame(), named.to_frame())
    assert default.data.held_out.sum() == 100
    assert not ncrt_core.scan(BOTH, holdout=()).data.held_out.any()
