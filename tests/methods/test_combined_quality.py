"""`combined` on public tables, read and given noise as the app would."""

import pandas as pd
import pytest

import ncrt_core
from benchmarks.cases import published
from benchmarks.quality.measures import accepted

pytestmark = pytest.mark.usefixtures("public_data")
NSL, CIC, UNSW, ZEEK, DDOS = "nsl-kdd", "cic-ids2017", "unsw-nb15", "iot-23", "cic-ddos2019"


def scanned(table, noise="none", rows=8_000, seed=11):
    """The report, with each row's true label and the one it has after accepting the noisy rows."""
    case = published(table).sample(rows, seed).with_noise(noise, seed)
    report = ncrt_core.scan(case.frame).to_frame()
    return report.assign(truth=case.truth, fixed=accepted(report, case))


@pytest.mark.parametrize("table", [NSL, CIC, ZEEK])
def test_untouched_labels_are_left_alone(table):
    assert (scanned(table)["status"] == "noisy").mean() <= 0.001


@pytest.mark.parametrize(
    ("table", "noise"),
    [(NSL, "uniform-2"), (NSL, "missed-60"), (CIC, "uniform-30"), (ZEEK, "missed-30")],
)
def test_nine_in_ten_wrong_labels_go_and_rare_classes_stay(table, noise):
    report = scanned(table, noise)
    was_wrong, is_wrong = report["label"] != report["truth"], report["fixed"] != report["truth"]
    rare = report.groupby("truth")["truth"].transform("size") < 100
    assert is_wrong.sum() < 0.1 * was_wrong.sum()
    assert is_wrong[rare & ~was_wrong].mean() < 0.1


def test_two_classes_in_a_small_table_are_mostly_mended_under_heavy_noise():
    """At 40% on so few rows, overlap sometimes fits as well. The labels must then stay."""
    reports = (scanned("dohbrw-2020", "uniform-40", 2_500, seed) for seed in range(6))
    shares_left = [
        (report["fixed"] != report["truth"]).sum() / (report["label"] != report["truth"]).sum()
        for report in reports
    ]
    assert max(shares_left) <= 1
    assert sorted(shares_left)[-2] < 0.7


def test_a_faint_scatter_in_untouched_netflow_rows_mostly_stays():
    assert (scanned("nf-bot-iot", rows=10_000)["status"] == "noisy").mean() < 0.003


def test_proposals_are_right_as_often_as_their_confidence_says():
    report = scanned(UNSW, "uniform-20")
    moved = report[report["proposed"] != report["label"]]
    moved = moved.assign(right=moved["proposed"] == moved["truth"])
    rare = moved["label"].map(report["truth"].value_counts(normalize=True)) < 0.02
    bands = moved.groupby([rare, pd.cut(moved["confidence"], [0.5, 0.8, 0.95, 1])])
    understated = bands["right"].mean() - bands["confidence"].mean()
    assert understated[False].abs().max() < 0.1
    assert understated[True].min() > -0.02  # a rare label is given more than its due, on purpose


def test_overlapping_attacks_are_hard_and_no_class_loses_a_tenth():
    report = scanned(UNSW, rows=None)
    assert (report["fixed"] != report["truth"]).groupby(report["truth"]).mean().max() < 0.1
    assert (report["status"][report["truth"] == "Backdoor"] == "hard").mean() > 0.8


@pytest.mark.parametrize(
    ("table", "classes"),
    [
        ("cic-ids2017-web", "Web Attack"),
        (UNSW, "Exploits|DoS"),
        (DDOS, "."),
        (DDOS, "NetBIOS|Portmap"),
        (DDOS, "LDAP|DNS|SNMP"),
    ],
)
def test_labels_that_the_columns_cannot_dispute_are_kept_and_said_to_be(table, classes):
    flows = published(table).frame
    flows = flows[flows["label"].str.contains(classes)].sample(frac=1, random_state=0)[:6_000]
    result = ncrt_core.scan(flows, "label")
    report = result.to_frame()
    changed = report["status"] == "noisy"
    assert changed.mean() <= 0.01
    assert changed.groupby(report["label"]).mean().max() <= 0.1
    assert result.overlap.startswith("These columns cannot tell ")
