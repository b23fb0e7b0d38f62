"""Against a scheduler and two worker processes on loopback."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

import ncrt_core
from ncrt_core.cli import main
from ncrt_core.samples.demo import demo_flows
from tests.helpers import wait_for


@pytest.fixture(scope="module")
def client():
    workers = {"n_workers": 2, "threads_per_worker": 1}
    with (
        LocalCluster(host="127.0.0.1", dashboard_address=None, **workers) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def folder(tmp_path):
    """Three files of several row groups, with a class of one row and some rows unlabelled."""
    flows = demo_flows()[0]
    flows.loc[4321, "label"], flows.loc[100:120, "label"] = "Worm", None
    (tmp_path / "flows").mkdir()
    for day, rows in flows.groupby(flows.index * 3 // len(flows)):
        rows.to_parquet(tmp_path / f"flows/{day}.parquet", index=False, row_group_size=900)
    return tmp_path / "flows"


def scan(client, folder, *words):
    out = folder.with_name("report")
    return main(
        ["scan", str(folder), "--scheduler", client.scheduler.address, "--out", str(out), *words]
    )


def assert_same_as_in_memory(folder, **options):
    found = pd.read_parquet(folder.with_name("report"))
    pd.testing.assert_frame_equal(found, ncrt_core.scan(folder, **options).to_frame(), atol=2e-6)


def test_a_small_table_gives_the_report_that_it_gives_in_memory(client, folder, capsys):
    assert scan(client, folder, "--grouping", "binary", "--confidence", "90") == 0
    assert_same_as_in_memory(folder, grouping="binary", confidence=90)
    assert "unlabelled" in capsys.readouterr().out


def test_so_does_one_with_a_second_opinion(client, tmp_path):
    flows, truth = demo_flows()
    (folder := tmp_path / "flows").mkdir()
    flows.assign(mine=truth).to_parquet(folder / "0.parquet", index=False, row_group_size=2000)
    assert scan(client, folder, "--opinion", "mine") == 0
    assert_same_as_in_memory(folder, opinion="mine")
    alone = ncrt_core.scan(folder, ignore="mine").to_frame()
    assert (pd.read_parquet(tmp_path / "report")["suspicion"] > alone["suspicion"] + 0.01).any()


def test_so_does_a_sampled_one_when_a_worker_is_killed_midway(client, folder):
    def holder_of_a_scored_piece(dask_scheduler):
        tasks = dask_scheduler.tasks.values()
        scored = [t for t in tasks if str(t.key).startswith("_scan_piece") and t.who_has]
        return scored and next(iter(scored[0].who_has)).pid

    with ThreadPoolExecutor() as pool:
        running = pool.submit(scan, client, folder, "--reference-rows", "3000")
        psutil.Process(wait_for(lambda: client.run_on_scheduler(holder_of_a_scored_piece))).kill()
        assert not running.done()
        assert running.result() == 0
    assert_same_as_in_memory(folder, reference_rows=3_000)


def test_bad_input_is_named_and_leaves_no_report(client, folder, capsys):
    assert scan(client, folder, "--label", "lable") == 2
    assert 'Did you mean "label"?' in capsys.readouterr().err
    (folder / "3.csv").write_text("a,b\n1,2\n")
    assert scan(client, folder) == 2
    assert "3.csv is not a whole Parquet file" in capsys.readouterr().err
    assert [path.name for path in folder.parent.iterdir()] == ["flows"]


def test_a_test_split_is_learned_from_only_when_asked(client, folder, capsys):
    train, test = folder / "train.parquet", folder / "test.parquet"
    (folder / "0.parquet").rename(train)
    (folder / "1.parquet").rename(test)
    (folder / "2.parquet").unlink()
    assert scan(client, folder) == 2
    assert "--no-holdout" in capsys.readouterr().err
    rows = pd.read_parquet(train)[:600].assign(split=["train", "test"] * 300)
    rows.to_parquet(train)
    test.unlink()
    assert scan(client, folder) == 2
    assert "split=test looks like a test split" in capsys.readouterr().err
    assert scan(client, folder, "--no-holdout") == 0
    assert_same_as_in_memory(folder, holdout=())


def test_classes_that_cannot_be_told_apart_are_named_as_they_are_in_memory(
    client, tmp_path, capsys
):
    flows, truth = demo_flows()
    flows["label"] = truth.mask((truth == "DoS") & (flows.index % 3 == 0), "Flood")
    (tmp_path / "flows").mkdir()
    flows.to_parquet(tmp_path / "flows/all.parquet", index=False, row_group_size=700)
    assert scan(client, tmp_path / "flows") == 0
    sentence = ncrt_core.scan(tmp_path / "flows").overlap
    assert "DoS from Flood" in sentence
    assert sentence in capsys.readouterr().out
