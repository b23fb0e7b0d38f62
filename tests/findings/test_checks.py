"""Each way in which labels go wrong, on the demo and on public data."""

import numpy as np
import pandas as pd
import pytest

import ncrt_core
from benchmarks.quality import real_errors
from benchmarks.quality.measures import judged
from ncrt_core.findings.catalogue import checks_not_run
from ncrt_core.findings.finding import ATTEMPTED
from ncrt_core.samples.demo import ATTACKER, BENIGN, FLOOD, GUESSING, OFFICE_DAY, demo_flows
from tests.helpers import labelled, small_flows

FLOWS, TRUTH = demo_flows()
SOUND = tuple(activity for activity in OFFICE_DAY if not activity.filed_as)


@pytest.fixture(scope="module")
def result():
    return ncrt_core.scan(FLOWS)


def rightly_labelled(*more):
    flows, truth = demo_flows(activities=(*SOUND, *more))
    return flows.assign(label=truth)


def first(result, kind):
    """Its finding, and its rows."""
    group = result.findings.query("kind == @kind").index[0]
    return result.finding_of(group), result.group == group


@pytest.mark.parametrize(
    ("kind", "rows", "suggested", "truth"),
    [
        ("unlisted-scan", 330, "Port scan", "Port scan"),
        ("no-payload", 150, ATTEMPTED, BENIGN),
        ("wrong-name", 90, "Brute force", "Brute force"),
        ("reversed", 80, "DoS", "DoS"),
        ("window-edge", 70, "DoS", "DoS"),
        ("housekeeping", 45, BENIGN, BENIGN),
    ],
)
def test_each_of_the_demos_faults_is_one_strong_finding(result, kind, rows, suggested, truth):
    finding, own = first(result, kind)
    assert (finding.is_strong, finding.suggested) == (True, suggested)
    assert finding.rows == own.sum() == pytest.approx(rows, rel=0.15)
    assert (TRUTH[own] == truth).mean() > 0.98
    assert (result.to_frame()["status"][own] != "clean").all()


def test_a_weak_finding_is_listed_after_the_strong_ones_and_makes_no_row_hard(result):
    finding, own = first(result, "known-attacker")
    assert set(FLOWS["dst_port"][own]) == {8443}
    assert not finding.is_strong
    assert not result.flagged[own].any()
    assert (result.suspicion[own] >= finding.strength).all()
    assert (result.findings["strength"] >= 0.5).is_monotonic_decreasing


def test_findings_make_no_row_noisy_and_leave_the_scores_alone(result):
    features = labelled(FLOWS).features.assign(label=FLOWS["label"])
    report, blind = result.to_frame(), ncrt_core.scan(features).to_frame()
    scores = ["proposed", "entropy", "support", "confidence"]
    pd.testing.assert_frame_equal(report[scores], blind[scores])
    assert ((report["status"] == "noisy") == (blind["status"] == "noisy")).all()
    assert (report["status"] == "hard").sum() > (blind["status"] == "hard").sum()


def test_a_papers_method_lists_findings_and_keeps_its_own_status():
    result = ncrt_core.scan(FLOWS, method="ncrt")
    finding, own = first(result, "unlisted-scan")
    assert finding.is_strong
    assert (result.to_frame()["status"][own] == "clean").mean() > 0.9


def test_a_finding_keeps_its_id_when_rows_are_shuffled_and_left_out(result):
    other = ncrt_core.scan(FLOWS.sample(frac=0.9, random_state=0))
    strong = result.findings.query("strength >= 0.5 and rows >= 40 and kind != 'scattered'")
    assert set(strong["id"]) <= set(other.findings["id"])


def test_right_labels_give_no_strong_finding():
    """Though its scan sends no payload, and its botnet calls all day."""
    assert not ncrt_core.scan(rightly_labelled()).flagged.any()


def test_an_attack_that_no_row_is_labelled_as_is_found_and_not_named():
    flows = rightly_labelled()
    hidden = flows["label"] == GUESSING.label
    result = ncrt_core.scan(flows.assign(label=flows["label"].mask(hidden, BENIGN)))
    finding, own = first(result, "known-attacker")
    assert (finding.is_strong, finding.suggested) == (True, "")
    assert ATTACKER[0] in finding.summary
    assert hidden[own].all()
    assert result.flagged[hidden].mean() > 0.95


def test_failed_attacks_become_benign_where_the_labels_are_numbers():
    flows = FLOWS.assign(label=(FLOWS["label"] != BENIGN).astype(int))
    flows = flows[FLOWS["label"].isin([BENIGN, FLOOD.label]) & TRUTH.isin([BENIGN, FLOOD.label])]
    assert first(ncrt_core.scan(flows), "no-payload")[0].suggested == "0"


def test_a_table_of_zeros_and_ones_is_offered_its_one_attack_label():
    flows = FLOWS.assign(label=(FLOWS["label"] != BENIGN).astype(int))
    assert first(ncrt_core.scan(flows), "unlisted-scan")[0].suggested == "1"


def test_missing_cells_and_absurd_times_are_no_evidence():
    flows = FLOWS.assign(timestamp=FLOWS["timestamp"].astype(str), dst_ip=FLOWS["dst_ip"][:0])
    flows["bytes_out"] = flows["bytes_out"].mask(flows.index % 10 == 0)
    flows.loc[[5, 700], "timestamp"] = "0001-01-01 00:00:00", "9999-12-31 23:59:59"
    own = first(ncrt_core.scan(flows), "no-payload")[1]
    assert own.sum() > 100
    assert (FLOWS["bytes_out"][own] == 0).all()


def test_strays_that_the_scan_cannot_call_noisy_are_borne_out_by_their_hosts():
    flows = rightly_labelled()
    slipped = (flows["label"] == FLOOD.label) & (np.arange(len(flows)) % 20 == 0)
    result = ncrt_core.scan(flows.assign(label=flows["label"].mask(slipped, "Botnet")))
    finding, own = first(result, "strays")
    assert (finding.is_strong, finding.suggested) == (True, FLOOD.label)
    assert slipped[own].all()
    assert own[slipped].mean() > 0.8


def test_classes_that_accuse_each_other_get_no_swap():
    flows = rightly_labelled()
    flood = flows.index[flows["label"] == FLOOD.label]
    guessing = flows.index[flows["label"] == GUESSING.label]
    flows.loc[flood[: len(flood) // 2], "label"] = GUESSING.label
    flows.loc[guessing[len(guessing) // 2 :], "label"] = FLOOD.label
    findings = ncrt_core.scan(flows).findings
    assert findings["summary"].str.contains("cannot be told apart").any()
    assert not {FLOOD.label, GUESSING.label} <= set(findings["suggested"])


def test_a_table_without_flow_fields_is_told_which_checks_could_not_run():
    flows = small_flows(1200)
    assert "for lack of" in checks_not_run(labelled(flows))
    assert set(ncrt_core.scan(flows).findings["kind"]) == {"scattered"}
    assert checks_not_run(labelled(FLOWS)) is None


@pytest.mark.parametrize("name", list(real_errors.CASES)[:3])
def test_ten_looks_fix_most_published_errors(public_data, name):
    figures = judged(real_errors.CASES[name](0), seed=0)
    assert figures["left_after_10"] < 0.2 * figures["given"]
    assert figures["alarm"] < 4
    assert figures["mostly_wrong"] >= 0.75 * figures["strong"] > 0
