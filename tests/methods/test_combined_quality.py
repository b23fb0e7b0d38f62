"""`combined` on public tables, read and given noise as the app would."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import ncrt_core
from tests.helpers import opened

NSL, CIC = "nsl-kdd/KDDTrain+_20Percent.txt", "cic-ids2017/cicids2017_sample_raw79.csv"
UNSW, ZEEK = "unsw-nb15/UNSW_NB15_training-set.csv.gz", "iot-23/conn.log.labeled"
DOH, DDOS = "dohbrw-2020/Combined_testing.csv", "cic-ddos2019/combined_data.csv.gz"
WEB = "cic-ids2017/web_attacks_balanced.csv"


@cache
def scanned(path, noise=None, rate=0.0, rows=8_000):
    """The report, with each row's true label and the one it has after accepting the noisy rows."""
    data, rng = (
        opened(path),
        np.random.default_rng(11),
    )
    picked = rng.permutation(len(data.features))[:rows]
    names, codes = np.array(data.labels.names), data.labels.codes[picked]
    other = names[(codes + rng.integers(1, len(names), len(codes))) % len(names)]
    wrong = data.benign if noise == "missed" else other
    labels = np.where(rng.random(len(codes)) < rate, wrong, names[codes])
    report = ncrt_core.scan(data.features.iloc[picked].assign(label=labels), "label").to_frame()
    fixed = report["proposed"].where(report["status"] == "noisy", report["label"])
    return report.assign(truth=names[codes], fixed=fixed)


@pytest.mark.parametrize("file", [NSL, CIC, ZEEK])
def test_untouched_labels_are_left_alone(public_data, file):
    assert (scanned(public_data / file)["status"] == "noisy").mean() <= 0.001


@pytest.mark.parametrize(
    ("file", "noise", "rate"),
    [(NSL, "uniform", 0.02), (NSL, "missed", 0.6), (CIC, "uniform", 0.3), (ZEEK, "missed", 0.3)],
)
def test_nine_in_ten_wrong_labels_go_and_rare_classes_stay(public_data, file, noise, rate):
    report = scanned(public_data / file, noise, rate)
    was_wrong, is_wrong = report["label"] != report["truth"], report["fixed"] != report["truth"]
    rare = report.groupby("truth")["truth"].transform("size") < 100
    assert is_wrong.sum() < 0.1 * was_wrong.sum()
    assert is_wrong[rare & ~was_wrong].mean() < 0.1


def test_two_classes_in_a_small_table_are_mostly_mended_under_heavy_noise(public_data):
    """At 40% on so few rows, overlap sometimes fits as well. The labels must then stay."""
    data, shares_left = (
        opened(public_data / DOH),
        [],
    )
    for seed in range(6):
        rng = np.random.default_rng(seed)
        picked = rng.permutation(len(data.features))[:2_500]
        truth, wrong = data.labels.codes[picked], rng.random(len(picked)) < 0.4
        report = ncrt_core.scan(data.features.iloc[picked].assign(label=truth ^ wrong)).to_frame()
        fixed = report["proposed"].where(report["status"] == "noisy", report["label"])
        shares_left.append((fixed != truth).sum() / wrong.sum())
    assert max(shares_left) <= 1
    assert sorted(shares_left)[-2] < 0.7


def test_a_faint_scatter_in_untouched_netflow_rows_mostly_stays(public_data):
    assert (scanned(public_data / "netflow", rows=10_000)["status"] == "noisy").mean() < 0.003


def test_proposals_are_right_as_often_as_their_confidence_says(public_data):
    report = scanned(public_data / UNSW, "uniform", 0.2)
    moved = report[report["proposed"] != report["label"]]
    moved = moved.assign(right=moved["proposed"] == moved["truth"])
    rare = moved["label"].map(report["truth"].value_counts(normalize=True)) < 0.02
    bands = moved.groupby([rare, pd.cut(moved["confidence"], [0.5, 0.8, 0.95, 1])])
    understated = bands["right"].mean() - bands["confidence"].mean()
    assert understated[False].abs().max() < 0.1
    assert understated[True].min() > -0.02  # a rare label is given more than its due, on purpose


def test_overlapping_attacks_are_hard_and_no_class_loses_a_tenth(public_data):
    report = scanned(public_data / UNSW, rows=None)
    assert (report["fixed"] != report["truth"]).groupby(report["truth"]).mean().max() < 0.1
    assert (report["status"][report["truth"] == "Backdoor"] == "hard").mean() > 0.8


@pytest.mark.parametrize(
    ("file", "classes"),
    [
        (WEB, "Web Attack"),
        (UNSW, "Exploits|DoS"),
        (DDOS, "."),
        (DDOS, "NetBIOS|Portmap"),
        (DDOS, "LDAP|DNS|SNMP"),
    ],
)
def test_labels_that_the_columns_cannot_dispute_are_kept_and_said_to_be(public_data, file, classes):
    data = opened(public_data / file)
    flows = data.features.assign(label=np.array(data.labels.names)[data.labels.codes])
    flows = flows[flows["label"].str.contains(classes)].sample(frac=1, random_state=0)[:6_000]
    result = ncrt_core.scan(flows, "label")
    report = result.to_frame()
    changed = report["status"] == "noisy"
    assert changed.mean() <= 0.01
    assert changed.groupby(report["label"]).mean().max() <= 0.1
    assert result.overlap.startswith("These columns cannot tell ")
