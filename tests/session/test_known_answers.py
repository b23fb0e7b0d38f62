"""Where noise and overlap look alike, thirty row decisions and a rescan say which it is."""

import numpy as np
import pandas as pd
import pytest

from ncrt_core.arrays import spell
from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.session.export.change_log import change_log, read_change_log
from ncrt_core.workspace.store import open_workspace
from tests.helpers import decide, scan_file

CLUSTER = np.repeat(["benign", "dos", "scan"], 800)


def table(folder, real, filed_as):
    """Three clusters. A third of the `real` ones carry another label, unseen by the columns."""
    rng = np.random.default_rng(0)
    centres = 4 * pd.get_dummies(CLUSTER).to_numpy() + 10
    flows = pd.DataFrame(centres + rng.normal(0, 0.5, centres.shape)).add_prefix("size_")
    stray = np.isin(CLUSTER, real) & (rng.random(len(CLUSTER)) < 1 / 3)
    flows.assign(label=np.where(stray, filed_as, CLUSTER)).to_csv(folder / "flows.csv", index=False)
    return folder / "flows.csv", stray


def top_of_queue(session):
    return session.review_order[:30]


def rescan(session):
    return session.run_scan(with_decisions=True)


def assert_proposes_the_clusters(session, stray):
    noisy = session.status == Status.NOISY
    assert noisy[stray].mean() > 0.97
    assert (spell(session.result.labels, session.result.offered) == CLUSTER)[noisy].all()
    assert session.result.overlap is None


@pytest.mark.parametrize(
    ("real", "filed_as"), [("dos", "scan"), ("dos", "benign"), ("benign", "worm")]
)
def test_corrections_show_that_it_is_noise(workspace, tmp_path, real, filed_as):
    path, stray = table(tmp_path, real, filed_as)
    session = scan_file(workspace, path)
    assert not (session.status == Status.NOISY).any()
    assert (session.status[stray] == Status.HARD).mean() > 0.95
    assert "cannot tell {} from {}, so".format(*sorted([real, filed_as])) in session.result.overlap
    assert stray[top_of_queue(session)].all()
    for row in top_of_queue(session):
        session = decide(session, [row], Kind.RELABEL, real)
    assert_proposes_the_clusters(rescan(session), stray)


@pytest.mark.parametrize(("real", "filed_as"), [("dos", "scan"), (["dos", "scan"], "benign")])
def test_kept_labels_show_that_it_is_overlap(workspace, tmp_path, real, filed_as):
    path, stray = table(tmp_path, real, filed_as)
    session = scan_file(workspace, path)
    assert (session.status[stray] == Status.NOISY).any() == (filed_as == "benign")
    for row in top_of_queue(session):
        session = decide(session, [row], Kind.KEEP)
    session = rescan(session)
    assert not (session.status == Status.NOISY).any()
    assert "dos" in session.result.overlap


def test_rows_relabelled_in_bulk_are_no_sample_of_the_others(workspace, tmp_path):
    path, _ = table(tmp_path, "dos", "scan")
    session = scan_file(workspace, path)
    session = rescan(decide(session, top_of_queue(session), Kind.RELABEL, "dos", how="selection"))
    assert (session.status == Status.NOISY)[session.decided.undecided].mean() < 0.005


def test_a_colleagues_log_keeps_row_decisions_apart_from_bulk_ones(workspace, tmp_path):
    path, stray = table(tmp_path, "dos", "scan")
    theirs = scan_file(open_workspace(tmp_path / "theirs"), path)
    for row in top_of_queue(theirs):
        theirs = decide(theirs, [row], Kind.RELABEL, "dos")
    theirs = decide(theirs, [0, 1], Kind.KEEP, how="selection")
    session = scan_file(workspace, path)
    imported = read_change_log(session, change_log(theirs).to_csv(index=False).encode(), "log.csv")
    imported.batch(session, override=False).record()
    session = rescan(session)
    assert np.flatnonzero(session.decided.one_by_one).tolist() == sorted(top_of_queue(theirs))
    assert_proposes_the_clusters(session, stray)
