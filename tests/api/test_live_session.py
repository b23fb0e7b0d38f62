import hashlib

import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.cli import main
from ncrt_core.samples.demo import demo_flows
from tests.helpers import small_flows

WRONG = np.arange(2400) % 20 == 0


@pytest.fixture
def work(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def demo(session, tmp_path):
    return ncrt_core.open(tmp_path / "flows.csv", workspace=session.workspace.folder)


def test_a_session_scans_accepts_exports_and_undoes_in_the_commands_workspace(tmp_path, work):
    path, out = tmp_path / "flows.csv", tmp_path / "out.csv"
    (flows := small_flows(2400)).to_csv(path, index=False)
    session = ncrt_core.open(path, workspace=work, ignore="bytes")
    pd.testing.assert_frame_equal(
        session.scan().to_frame(), ncrt_core.scan(path, ignore="bytes").to_frame()
    )
    session.accept_all().export(out)
    assert ((pd.read_csv(out)["label"] != flows["label"]) == WRONG).all()
    pd.testing.assert_frame_equal(session.corrected(), pd.read_csv(out))
    assert main(["undo", str(path), "--workspace", str(work)]) == 0
    session.export(out)
    assert out.read_bytes() == path.read_bytes()
    assert session.history["undone"].tolist() == [True, False]


def test_a_session_follows_the_order_named_and_refuses_what_the_command_does(tmp_path, work):
    folder, flows = tmp_path / "flows", small_flows(2400)
    folder.mkdir()
    flows[:1000].to_csv(mon := folder / "mon.csv", index=False)
    flows[1000:].to_csv(tue := folder / "tue.csv", index=False)
    (session := ncrt_core.open(folder, workspace=work)).scan()
    turned = ncrt_core.open([tue, mon], workspace=work)
    assert turned.result.to_frame()["label"].tolist() == np.roll(flows["label"], -1000).tolist()
    turned.relabel(turned.table.index == 0, "worm")
    assert np.flatnonzero(session.corrected()["label"] == "worm").tolist() == [1000]
    assert np.flatnonzero(turned.corrected()["label"] == "worm").tolist() == [0]
    for dest, cause in ((work / "scans", "part of the workspace"), (folder / "out", "lies inside")):
        with pytest.raises(ncrt_core.InputError, match=cause):
            session.export(dest)
    with pytest.raises(ncrt_core.InputError, match="never overwritten"):
        session.write_report(mon)
    flows[1001:].to_csv(tue, index=False)
    with pytest.raises(ncrt_core.InputError, match="has changed since it was reviewed"):
        ncrt_core.open(tue, workspace=work).corrected()


@pytest.mark.parametrize(
    ("spell", "new"),
    [
        (lambda y: y, "worm"),
        (lambda y: y.astype("category"), "worm"),
        (lambda y: y.astype(object), "worm"),
        (lambda y: (y == "scan").astype("int8"), 2),
        (lambda y: y == "scan", True),
    ],
)
def test_a_dataframe_comes_back_with_its_index_names_and_types(work, spell, new):
    flows = small_flows(2400).sample(frac=1, random_state=0)
    frame = flows.assign(label=spell(flows["label"])).rename(
        columns={"label": " Label", "bytes": 7}
    )
    before, session = frame.copy(), ncrt_core.open(frame, workspace=work)
    session.drop(frame.index == 1).relabel(session.corrected().index.to_series() == 2, new).scan()
    corrected = session.accept_all().corrected()
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(corrected.iloc[:, :3], frame.iloc[:, :3].drop(1))
    assert corrected[" Label"].dtype.name == frame[" Label"].dtype.name
    changed = corrected[" Label"].astype(object) != frame[" Label"].drop(1).astype(object)
    assert sorted(changed.index[changed]) == sorted([2, *np.flatnonzero(WRONG)])
    assert corrected[" Label"][2] == new


def test_an_equal_dataframe_gets_its_decisions_back_and_another_is_told(work, caplog):
    flows = small_flows()
    ncrt_core.open(flows, workspace=work).drop(flows["bytes"] > 9)
    assert (
        len(ncrt_core.open(flows.copy(), workspace=work).corrected()) == (flows["bytes"] <= 9).sum()
    )
    assert not caplog.text
    assert len(ncrt_core.open(flows[::-1], workspace=work).corrected()) == len(flows)
    assert "Its decisions do not apply here" in caplog.text


def test_a_second_label_follows_the_first_in_the_corrected_frame(work):
    flows = small_flows()
    flows["is_attack"] = (flows["label"] == "scan").astype(int)
    corrected = ncrt_core.open(flows, workspace=work).relabel(flows.index < 9, "scan").corrected()
    assert corrected["is_attack"][:9].tolist() == [1] * 9


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        ([True, False], "has 2 rows"),
        (np.arange(240) % 2, "True or False"),
        (pd.Series(True, range(1, 241)), "index does not match"),
        (pd.Series(True, range(80)), "index does not match"),
        (0, "not a mask"),
    ],
)
def test_a_mask_that_could_mean_other_rows_decides_nothing(work, mask, cause):
    session = ncrt_core.open(small_flows(), workspace=work)
    with pytest.raises(ncrt_core.InputError, match=cause):
        session.drop(mask)
    assert session.history.empty


def test_decided_rows_are_passed_over_unless_overridden(work, caplog):
    flows = small_flows()
    session = ncrt_core.open(flows, workspace=work).keep(flows.index < 3)
    assert (session.relabel(flows.index < 5, "worm").corrected()["label"] == "worm").sum() == 2
    assert "3 decided rows will stay" in caplog.text
    session.relabel(flows.index < 5, "worm", override=True, note="checked again")
    assert (session.corrected()["label"] == "worm").sum() == 5
    assert session.history["note"].tolist() == ["", "", "checked again"]


def test_rounds_of_accepting_add_up_and_outlast_the_commands_own(tmp_path, work):
    (flows := small_flows(2400)).to_csv(path := tmp_path / "flows.csv", index=False)
    (session := ncrt_core.open(path, workspace=work)).scan()
    session.accept_all().scan(confidence=100)
    session.accept_all()
    words = ["export", str(path), "--workspace", str(work), "--accept-all", "--out"]
    assert main([*words, str(tmp_path / "out.csv")]) == 0
    assert ((session.corrected()["label"] != flows["label"]) == WRONG).all()


def test_an_opinion_that_looks_like_a_second_label_comes_back_as_it_was(work):
    flows = small_flows(2400)
    flows["is_attack"] = (flows["label"] == "scan").astype(int)
    ncrt_core.open(flows, "label", workspace=work, opinion=flows["is_attack"])
    (session := ncrt_core.open(flows, workspace=work)).scan()
    corrected = session.accept_all().corrected()
    assert (corrected != flows).sum().to_dict() == dict.fromkeys(flows, 0) | {"label": WRONG.sum()}


def test_findings_are_decided_by_number_or_id_and_their_rules_carry_over(demo, tmp_path):
    found, truth = demo.findings, demo_flows()[1]
    scan, empty, turned = (
        found[found["kind"] == kind].iloc[0] for kind in ("unlisted-scan", "no-payload", "reversed")
    )
    demo.accept(scan.name).accept(empty["id"], "Benign").dismiss(turned["id"], note="ours")
    changed = demo.corrected()["label"] != demo.table["label"]
    assert changed.sum() == scan["rows"] + empty["rows"]
    assert (demo.corrected()["label"] == truth)[changed].mean() > 0.98
    assert demo.findings.loc[turned.name, ["open", "decided"]].tolist() == [0, "kept"]
    with pytest.raises(ncrt_core.InputError, match="no finding 99"):
        demo.accept(99)

    flows, truth = demo_flows(seed=5)
    other = ncrt_core.open(flows, workspace=tmp_path / "other")
    mended = other.apply_rules(demo.save_rules(tmp_path / "rules.toml")).corrected()["label"]
    assert (mended != flows["label"]).sum() > 400
    assert (mended == truth)[mended != flows["label"]].mean() > 0.98
    assert other.undo().undo().corrected().equals(flows)


@pytest.mark.parametrize("name", ["out.csv.gz", "out.parquet", "out.xlsx"])
def test_the_report_has_the_checksum_of_the_file_that_was_written(work, tmp_path, name):
    flows = small_flows()
    session = ncrt_core.open(flows, workspace=work).drop(flows.index < 3)
    (path,) = session.export(tmp_path / name, annotate=True)
    checksum = hashlib.sha256(path.read_bytes()).hexdigest()
    assert checksum in session.write_report(tmp_path / "report.html").read_text()
    assert checksum not in session.undo().write_report(tmp_path / "report.html").read_text()
