import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.cli import main
from ncrt_core.methods.catalogue import METHODS
from ncrt_core.samples.demo import OFFICE_DAY, demo_flows
from tests.helpers import small_flows

pytestmark = pytest.mark.usefixtures("short_co_teaching")
COLUMNS = [
    "row",
    "label",
    "proposed",
    "status",
    "confidence",
    "suspicion",
    "entropy",
    "support",
    "group",
]


@pytest.fixture(scope="module")
def flows():
    return demo_flows(activities=OFFICE_DAY)[0].sample(900, random_state=0)


@pytest.mark.parametrize("method", METHODS)
def test_the_same_seed_gives_the_same_report_in_input_order(flows, method):
    before = flows.copy()
    report, repeat = (ncrt_core.scan(flows, method=method, seed=3).to_frame() for _ in range(2))
    pd.testing.assert_frame_equal(report, repeat, check_exact=True)
    pd.testing.assert_frame_equal(flows, before)
    assert list(report) == COLUMNS
    assert report["row"].tolist() == list(range(len(flows)))
    assert report["label"].tolist() == flows["label"].tolist()
    assert report[COLUMNS[4:8]].stack().between(0, 1).all()
    noisy = report[report["status"] == "noisy"]
    assert len(noisy) > 5
    assert (noisy["proposed"] != noisy["label"]).all()


@pytest.mark.parametrize("method", METHODS)
def test_held_out_labels_move_no_other_row(flows, method):
    split = flows.assign(split=np.where(np.arange(len(flows)) % 4, "train", "test"))
    test = (split["split"] == "test").to_numpy()
    shuffled = split.copy()
    shuffled.loc[test, "label"] = np.random.default_rng(0).permutation(split["label"][test])
    first, second = (
        ncrt_core.scan(frame, method=method, holdout="split=test").to_frame()
        for frame in (split, shuffled)
    )
    pd.testing.assert_frame_equal(first[~test], second[~test], check_exact=True)
    assert (second["status"][test] != "clean").sum() > 3 * (first["status"][test] != "clean").sum()


@pytest.mark.parametrize("values", [(0, 1), (False, True), (0.0, 1.0)])
def test_labels_come_back_in_their_own_type(flows, values):
    frame = flows.assign(label=np.where(flows["label"] == "Benign", *values))
    report = ncrt_core.scan(frame).to_frame()
    assert report["label"].dtype == report["proposed"].dtype == frame["label"].dtype


def test_the_default_method_corrects_the_demos_scattered_errors():
    flows, truth = demo_flows(activities=OFFICE_DAY)
    report = ncrt_core.scan(flows).to_frame()
    scattered = (flows["label"] != truth) & (flows["src_ip"] != "192.168.10.8")
    noisy = report["status"] == "noisy"
    assert noisy[scattered].mean() > 0.85
    assert (report["proposed"] == truth)[noisy].mean() > 0.98


def test_a_row_with_no_label_gets_a_proposal(flows):
    blank = flows["dst_port"].eq(53).to_numpy() & (np.arange(len(flows)) % 5 == 0)
    report = ncrt_core.scan(flows.assign(label=flows["label"].mask(blank))).to_frame()
    assert (report["status"] == "unlabelled").tolist() == blank.tolist()
    assert set(report["proposed"][blank]) == {"Benign"}


def test_a_row_that_keeps_its_class_keeps_its_spelling(flows):
    odd = np.arange(len(flows)) % 9 == 0
    frame = flows.assign(label=flows["label"].mask(odd, flows["label"].str.upper()))
    report = ncrt_core.scan(frame).to_frame()
    clean, noisy = (report[report["status"] == status] for status in ("clean", "noisy"))
    assert (clean["proposed"] == clean["label"]).all()
    assert set(noisy["proposed"]) <= set(flows["label"])


def test_by_family_a_changed_row_is_offered_its_neighbours_detailed_label(flows):
    frame = flows.reset_index(drop=True)
    hidden = frame.index[frame["src_ip"].str.startswith("203.0.113.1") & (frame["label"] == "DoS")][
        :3
    ]
    frame.loc[hidden, "label"] = "Benign"
    report = ncrt_core.scan(frame, grouping="binary").to_frame()
    assert report["proposed"][hidden].tolist() == ["DoS"] * 3
    clean = report[report["status"] == "clean"]
    assert (clean["proposed"] == clean["label"]).all()


def test_thresholds_change_the_status_and_nothing_else(flows):
    usual = ncrt_core.scan(flows).to_frame()
    lenient = ncrt_core.scan(flows, theta_p=0)
    report = lenient.to_frame()
    assert (report["status"] == np.where(lenient.flagged, "hard", "clean")).all()
    assert "noisy" in set(usual["status"])
    pd.testing.assert_frame_equal(usual.drop(columns="status"), report.drop(columns="status"))


@pytest.mark.parametrize(
    "options", [{"method": "magic"}, {"seed": -1}, {"confidence": 180}, {"grouping": "Binary"}]
)
def test_a_bad_option_is_named(flows, options):
    with pytest.raises(ncrt_core.InputError, match=next(iter(options))):
        ncrt_core.scan(flows, **options)


def test_a_scan_of_a_path_writes_nothing_and_loads_no_dashboard(flows, tmp_path):
    flows.to_csv(tmp_path / "flows.csv", index=False)
    script = (
        "import sys, ncrt_core; print(len(ncrt_core.scan('flows.csv').to_frame()));"
        "print({'streamlit', 'umap', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={"HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.split() == ["900", "set()"]
    assert [path.name for path in tmp_path.rglob("*")] == ["flows.csv"]


def test_a_session_scans_accepts_exports_and_undoes_in_the_commands_workspace(tmp_path, capsys):
    path, out = tmp_path / "flows.csv", tmp_path / "out.csv"
    (flows := small_flows(2400)).to_csv(path, index=False)
    session = ncrt_core.open(path, workspace=tmp_path / "w", ignore="bytes").run_scan()
    pd.testing.assert_frame_equal(session.report(), ncrt_core.scan(path, ignore="bytes").to_frame())
    session.accept_all().export(out)
    assert np.flatnonzero(pd.read_csv(out)["label"] != flows["label"]).tolist() == [
        *range(0, 2400, 20)
    ]
    session.undo()
    session.export(out)
    assert out.read_bytes() == path.read_bytes()
    assert main(["history", str(path), "--workspace", str(tmp_path / "w")]) == 0
    assert "120 rows (the noisy rows) [undone]" in capsys.readouterr().out


def test_a_session_follows_the_order_named_and_refuses_what_the_command_does(tmp_path):
    folder, work, flows = tmp_path / "flows", tmp_path / "w", small_flows(2400)
    folder.mkdir()
    flows[:1000].to_csv(mon := folder / "mon.csv", index=False)
    flows[1000:].to_csv(tue := folder / "tue.csv", index=False)
    session = ncrt_core.open(folder, workspace=work).run_scan().accept_all()
    report = ncrt_core.open([tue, mon], workspace=work).report()
    assert report["label"].tolist() == np.roll(flows["label"], -1000).tolist()
    for dest, cause in ((work / "scans", "part of the workspace"), (folder / "out", "lies inside")):
        with pytest.raises(ncrt_core.InputError, match=cause):
            session.export(dest)
    flows[1:1000].to_csv(mon, index=False)
    with pytest.raises(ncrt_core.InputError, match="has changed since it was reviewed"):
        ncrt_core.open(mon, workspace=work).export(tmp_path / "out.csv")
    with pytest.raises(ncrt_core.InputError, match="not a DataFrame"):
        ncrt_core.open(flows, workspace=work)
