import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.samples.demo import demo_flows
from tests.helpers import opened

pytestmark = pytest.mark.usefixtures("short_co_teaching")


@pytest.fixture(scope="module")
def weeks():
    """Two halves of the demo, with true labels."""
    flows, truth = demo_flows()
    flows = flows.assign(label=truth)
    return flows[::2], flows[1::2].reset_index(drop=True)


def fixed(report):
    return report["proposed"].where(report["status"].isin(["noisy", "unlabelled"]), report["label"])


@pytest.mark.parametrize("method", ["combined", "ncrt", "sentinel"])
def test_a_capture_labelled_all_benign_gets_its_attacks_back(weeks, method):
    old, new = weeks
    report = ncrt_core.scan(new.assign(label="Benign"), like=old, method=method).to_frame()
    assert (fixed(report) != new["label"]).sum() < 0.1 * (new["label"] != "Benign").sum()


def test_a_capture_with_no_label_column_and_its_columns_reordered_is_labelled(weeks):
    old, new = weeks
    bare = new.drop(columns="label").iloc[:, ::-1].rename(columns=str.upper)
    report = ncrt_core.scan(bare, like=old).to_frame()
    assert set(report["status"]) == {"unlabelled"}
    assert (report["proposed"] == new["label"]).mean() > 0.98


def test_right_labels_stay_and_so_does_a_class_that_the_reference_lacks(weeks):
    old, new = weeks
    report = ncrt_core.scan(new, like=old[old["label"] != "DoS"]).to_frame()
    assert set(report["status"][new["label"] == "DoS"]) == {"hard"}
    assert (report["status"] == "noisy").mean() < 0.002


def test_labels_spelled_another_way_altogether_are_refused(weeks):
    old, new = weeks
    with pytest.raises(ncrt_core.InputError, match="none of the reviewed"):
        ncrt_core.scan(new.assign(label=1 * (new["label"] != "Benign")), like=old)


def test_a_missing_feature_is_named(weeks):
    old, new = weeks
    with pytest.raises(ncrt_core.InputError, match=r'lacks features .* "duration"'):
        ncrt_core.scan(new.drop(columns="duration"), like=old)


def test_an_attack_never_seen_before_is_pointed_out(public_data):
    data = opened(public_data / "cic-ids2017-corrected")
    labels = pd.Series(np.array(data.labels.names)[data.labels.codes])
    flows = data.features.assign(label=labels).sample(16_000, random_state=0)
    old, new = flows[::2], flows[1::2].reset_index(drop=True)
    novel = new["label"] == "DDoS"
    disguised = new.assign(label=new["label"].mask(novel, "BENIGN"))
    report = ncrt_core.scan(disguised, like=old[old["label"] != "DDoS"]).to_frame()
    assert report["unlike"][novel].mean() > 0.8
    assert report["unlike"][~novel].mean() < 0.02
    assert set(report["status"][report["unlike"]]) == {"hard"}


def test_attacks_that_the_reference_lacks_are_seldom_offered_as_benign(public_data):
    path = public_data / "cic-ids2017/cicids2017_sample_raw79.csv"
    data = opened(path)
    labels = pd.Series(np.array(data.labels.names)[data.labels.codes])
    unknown, first_half = labels.str.contains("Bot|[Ss]low"), labels.index % 2 == 0
    old, new = first_half & ~unknown, ~first_half | unknown
    reviewed = data.features.assign(label=labels)[old]
    report = (
        ncrt_core.scan(data.features[new], like=reviewed).to_frame().set_axis(labels.index[new])
    )
    as_benign = (report["proposed"] == "BENIGN") & ~report["unlike"]
    assert as_benign[unknown[new]].sum() <= 10  # of 53
    assert as_benign[labels[new] == "BENIGN"].mean() > 0.9
