"""A scan belongs to the options that it was made under."""

import json

import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.session.bulk_actions import accept_noisy
from ncrt_core.session.session import Session, open_session
from ncrt_core.workspace import scans
from ncrt_core.workspace.datasets import list_datasets
from tests.helpers import open_file, scan_file, small_flows


@pytest.fixture
def files(tmp_path):
    """The second has a class of its own, which sorts first."""
    small_flows().to_csv(tmp_path / "a.csv", index=False)
    second = small_flows(120, seed=1)
    second.loc[:9, ["duration", "label"]] = -30, "bot"
    second.to_csv(tmp_path / "b.csv", index=False)
    return tmp_path / "a.csv", tmp_path / "b.csv"


def stored(workspace):
    tables = ("datasets", "choices", "scans", "actions")
    rows = [tuple(row) for table in tables for row in workspace.query(f"SELECT * FROM {table}")]
    return rows, sorted(workspace.folder.rglob("*"))


def test_a_scan_is_not_read_after_a_holdout_has_moved_the_classes(workspace, files):
    first = scan_file(workspace, *files)
    held = open_session(workspace, open_file(workspace, *files, holdout=("b.csv",)))
    assert held.data.labels.names != first.data.labels.names
    with pytest.raises(InputError, match="after a change of the held-out rows"):
        held.plan(accept_noisy())
    assert open_session(workspace, open_file(workspace, *files)).scan.id == first.scan.id


def test_options_with_the_same_effect_outdate_no_scan(workspace, files):
    first = scan_file(workspace, *files, holdout=("b.csv",))
    same = open_file(workspace, *files, holdout=(str(files[1]),), benign="normal", use=("bytes",))
    assert open_session(workspace, same).scan.id == first.scan.id


def test_a_scan_of_other_classes_than_the_files_now_give_is_not_read(workspace, files):
    session = scan_file(workspace, *files)
    names = workspace.scan_folder(session.scan.id) / "names.json"
    names.write_text(names.read_text().replace("bot", "bot % comment"))
    scans.load_result.cache_clear()
    assert session.refreshed().latest_scan is None


def test_accepting_under_other_options_is_refused_and_stores_none(ncrt, workspace, files):
    ncrt("scan", *files)
    before = stored(workspace)
    for option, value, change in [
        ("--holdout", "b.csv", "the held-out rows"),
        ("--ignore", "bytes", "the column roles"),
        ("--grouping", "binary", "the grouping of labels"),
        ("--benign", "scan", "the benign class"),
    ]:
        ncrt("export", *files, option, value, "--accept-all", "--out", "out", fails=change)
    assert stored(workspace) == before


def test_a_dry_run_stores_nothing(ncrt, workspace, files):
    ncrt("scan", files[0])
    before = stored(workspace)
    ncrt("export", files[0], "--ignore", "bytes", "--dry-run")
    ncrt("export", *files, "--holdout", "b.csv", "--merge", "--dry-run")
    assert stored(workspace) == before


@pytest.mark.parametrize("step", ["stored", "run_scan"])
def test_a_scan_keeps_its_options_and_result_beside_another(
    ncrt, workspace, files, monkeypatch, step
):
    ncrt("scan", *files, "--holdout", "b.csv", "--out", "alone.csv")
    own_step = getattr(Session, step)

    def overtaken(*arguments, **options):
        result = own_step(*arguments, **options)
        monkeypatch.setattr(Session, step, own_step)
        scan_file(workspace, *files, holdout=("a.csv",))
        return result

    monkeypatch.setattr(Session, step, overtaken)
    out = ncrt("scan", *files, "--holdout", "b.csv", "--out", "beside.csv")
    assert "240 rows and 120 held out" in out
    pd.testing.assert_frame_equal(pd.read_csv("beside.csv"), pd.read_csv("alone.csv"))


def test_the_same_files_in_another_order_are_one_dataset(ncrt, workspace, files):
    a, b = files
    small_flows(2160, seed=1).to_csv(b, index=False)
    ncrt("scan", a, b, "--out", "ab.csv")
    ncrt("export", b, a, "--accept-all", "--merge", "--annotate", "--out", "merged.csv")
    ncrt("scan", b, a, "--out", "ba.csv")
    assert len(list_datasets(workspace)) == 1
    first, report, merged = map(pd.read_csv, ("ab.csv", "ba.csv", "merged.csv"))
    turned = pd.concat([first[240:], first[:240]], ignore_index=True).assign(row=range(2400))
    pd.testing.assert_frame_equal(report, turned)
    accepted = report["proposed"].where(report["status"] == "noisy", report["label"])
    assert (accepted != report["label"]).any()
    assert merged["label"].tolist() == accepted.tolist()
    assert merged["ncrt_status"].tolist() == report["status"].tolist()
    assert json.loads(ncrt("inspect", b, a, "--json"))["files"][0]["name"] == "b.csv"
