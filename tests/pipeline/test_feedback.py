import numpy as np
import pandas as pd
import pytest

from ncrt_core.arrays import spell
from ncrt_core.methods.base import Scores
from ncrt_core.methods.catalogue import METHODS
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.feedback import apply_nearby_decisions
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.review.decisions import Decision, Kind, apply_decisions
from ncrt_core.samples.demo import OFFICE_DAY, demo_flows
from tests.helpers import labelled

pytestmark = pytest.mark.usefixtures("short_co_teaching")
FLOWS, TRUTH = demo_flows(activities=OFFICE_DAY)
WRONG = (FLOWS["label"] != TRUTH).to_numpy()
SCAN_BLOCK = np.flatnonzero(WRONG & (FLOWS["ending"] == "unanswered"))
IN_BLOCK = (FLOWS["src_ip"] == FLOWS["src_ip"][SCAN_BLOCK[0]]).to_numpy() & WRONG
TEN = SCAN_BLOCK[::33]
REST = np.setdiff1d(SCAN_BLOCK, TEN)


def rescan(data, rows, labels, method="combined"):
    labels = np.broadcast_to(labels, rows.shape)
    decisions = [Decision(rows[labels == name], Kind.RELABEL, name) for name in np.unique(labels)]
    return FittedScan(
        apply_decisions(data.labels, decisions).as_reviewed(data), ScanConfig(method)
    ).result


def proposed(result):
    return spell(result.labels, result.offered)


@pytest.fixture(scope="module")
def data():
    return labelled(FLOWS, label="label")


@pytest.fixture(scope="module")
def first(data):
    return FittedScan(data, ScanConfig()).result


@pytest.mark.parametrize("method", METHODS)
def test_ten_decisions_in_a_block_bring_up_the_rest_of_it(data, method):
    before = FittedScan(data, ScanConfig(method)).result
    after = rescan(data, TEN, "Port scan", method)
    assert (before.support[REST] >= before.suggested.min_support).mean() > 0.9
    assert (after.support[REST] < after.suggested.min_support).mean() > 0.85
    assert (proposed(after)[REST] == "Port scan").mean() > 0.85
    assert (after.group[REST] < len(after.ranked_findings) + 5).mean() > 0.85
    assert (after.status()[~WRONG] != Status.CLEAN).mean() < 0.01


def test_ten_decisions_in_a_reviewed_table_bring_up_the_block_in_new_traffic():
    old = labelled(FLOWS.drop(REST[::2]).reset_index(drop=True), label="label")
    ten = np.flatnonzero(FLOWS.index.drop(REST[::2]).isin(TEN))
    decided = apply_decisions(old.labels, [Decision(ten, Kind.RELABEL, "Port scan")])
    benign = np.flatnonzero(TRUTH == "Benign")[::10]
    new = labelled(FLOWS.loc[[*REST[::2], *benign]].drop(columns="label"), like_label="label")
    offered = proposed(FittedScan(new, ScanConfig(), like=decided.as_reviewed(old)).result)
    assert (offered[: len(REST[::2])] == "Port scan").mean() > 0.85
    assert (offered[len(REST[::2]) :] == "Benign").mean() > 0.99


def test_a_label_that_the_analyst_made_up_spreads_too(data):
    after = rescan(data, TEN, "Inside scan")
    assert (proposed(after)[REST] == "Inside scan").mean() > 0.85
    assert (proposed(after)[~WRONG] == "Inside scan").sum() < 5


@pytest.mark.parametrize("method", METHODS)
def test_corrected_rows_are_still_judged_by_the_files_own_label(data, method):
    slips = np.flatnonzero(WRONG & ~IN_BLOCK)
    after = rescan(data, slips, TRUTH[slips].to_numpy(), method)
    assert np.array_equal(after.given, data.labels.codes)
    assert (after.status()[slips] == Status.NOISY).mean() > 0.85
    assert (proposed(after)[slips] == TRUTH[slips]).mean() > 0.9


@pytest.mark.parametrize("how", ["a few slips", "every proposal"])
def test_ordinary_decisions_cast_no_doubt_on_right_labels(data, first, how):
    noisy = np.flatnonzero(first.status() == Status.NOISY)
    rows = noisy[:25] if how == "a few slips" else noisy
    after = rescan(data, rows, proposed(first)[rows])
    right = ~WRONG & (first.status() == Status.CLEAN)
    assert len(rows) > 20
    assert (after.status()[right] == Status.NOISY).sum() <= 2
    assert (after.status()[right] == Status.HARD).sum() <= 10


def test_decisions_on_held_out_rows_teach_nothing():
    split = np.where(np.isin(FLOWS.index, TEN), "test", "train")
    data = labelled(FLOWS.assign(split=split), label="label", holdout=("split=test",))
    before, after = FittedScan(data, ScanConfig()).result, rescan(data, TEN, "Port scan")
    pd.testing.assert_frame_equal(*(found.to_frame()[~data.held_out] for found in (before, after)))


def after_decisions(corrected, kept=()):
    """Three clumps of 200 rows, given classes 0, 0 and 1, which a method has found clean."""
    clump = np.repeat([0, 1, 2], 200)
    rows = (np.eye(3)[clump] + np.random.default_rng(0).normal(0, 0.02, (600, 3))).astype("f4")
    given = clump // 2
    taught = np.where(np.isin(np.arange(600), corrected), 1, given)
    certain = np.isin(np.arange(600), [*corrected, *kept])
    scores = Scores(np.zeros(600), np.ones(600), np.eye(2)[given], given)
    return apply_nearby_decisions(
        scores, rows, given, taught, certain, np.ones(600, dtype=bool), seed=0
    )


def test_corrections_move_probability_and_support_alike_and_only_in_their_clump():
    scores = after_decisions(range(10))
    assert scores.probabilities.sum(axis=1) == pytest.approx(1)
    assert scores.support[:400] == pytest.approx(scores.probabilities[:400, 0])
    assert np.median(scores.support[10:200]) < 0.5
    assert scores.support[200:].min() > 0.99


def test_ten_corrections_count_for_more_than_one_or_than_some_among_kept_labels():
    ten, one, contested = (
        np.median(after_decisions(*decided).probabilities[100:200, 1])
        for decided in ([range(10)], [range(1)], [range(10), range(10, 50)])
    )
    assert ten > 0.5 > 0.3 > max(one, contested)
