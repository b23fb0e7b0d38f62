"""What `combined` promises, on made-up tables whose true classes are known."""

import numpy as np
import pandas as pd
import pytest

import ncrt_core
from ncrt_core.arrays import UNLABELLED
from ncrt_core.methods.base import NEW_ROW, MethodConfig
from ncrt_core.methods.combined.method import Combined
from ncrt_core.samples.demo import OFFICE_DAY, demo_flows

COLUMNS = 12


def blobs(sizes, seed=0, spread=0.4):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    centres = np.random.default_rng(99).normal(size=(len(sizes), COLUMNS))
    scatter = spread * np.random.default_rng(seed).normal(size=(len(truth), COLUMNS))
    return (centres[truth] + scatter).astype(np.float32), truth


def uniform(truth, rate, seed=1):
    rng, classes = np.random.default_rng(seed), truth.max() + 1
    other = (truth + rng.integers(1, classes, len(truth))) % classes
    return np.where(rng.random(len(truth)) < rate, other, truth)


def scan(rows, labels, benign=None, **extra_columns):
    table = pd.DataFrame(rows).add_prefix("x").assign(**extra_columns)
    spelt = ["benign" if code == benign else f"class {code}" for code in range(labels.max() + 1)]
    names = [None if code == UNLABELLED else spelt[code] for code in labels]
    report = ncrt_core.scan(table.assign(label=names), label="label").to_frame()
    proposed = report["proposed"].map(spelt.index).astype(int)
    return report.assign(
        proposed=proposed, fixed=np.where(report["status"] == "noisy", proposed, labels)
    )


def fitted(rows, labels, certain=None, classes=None, seed=0):
    method = Combined(MethodConfig(classes or labels.max() + 1, seed))
    method.fit(rows, labels, np.zeros(len(rows), bool) if certain is None else certain)
    return method, method.score(rows, labels, np.arange(len(rows)))


@pytest.mark.parametrize(
    ("sizes", "rate"),
    [
        pytest.param([500, 500], 0.3, id="two classes"),
        pytest.param([40] * 50, 0.2, id="fifty classes"),
        pytest.param([1000] * 3, 0.01, id="very low noise"),
    ],
)
def test_nine_in_ten_wrong_labels_are_set_right(sizes, rate):
    rows, truth = blobs(sizes)
    labels = uniform(truth, rate)
    assert (scan(rows, labels)["fixed"] != truth).sum() <= 0.1 * (labels != truth).sum()


def test_in_tables_of_a_hundred_rows_wrong_labels_are_doubted_and_right_ones_stay():
    for seed in range(4):
        rows, truth = blobs([50, 30, 20], seed)
        labels = uniform(truth, 0.1, seed + 1)
        report = scan(rows, labels)
        assert (report["status"][labels != truth] != "clean").all()
        assert (report["fixed"] == truth)[labels == truth].all()


@pytest.mark.parametrize("sizes", [[500, 500], [40] * 50, [50, 30, 20], [3980, 20], [1, 1]])
def test_right_labels_are_left_alone(sizes):
    rows, truth = blobs(sizes)
    assert (scan(rows, truth)["fixed"] == truth).all()


@pytest.mark.parametrize("sizes", [[600, 600], [600, 600, 300]])
def test_attacks_that_lost_most_of_their_labels_to_benign_get_them_back(sizes):
    rows, truth = blobs(sizes)
    labels = np.where(np.random.default_rng(1).random(len(truth)) < 0.7, 0, truth)
    assert (scan(rows, labels, benign=0)["fixed"] != truth).mean() < 0.02


def test_benign_labels_in_one_attack_while_others_have_none_are_only_doubted():
    rows, truth = blobs([1500, 600, 600])
    shared = (truth == 1) & (np.random.default_rng(1).random(len(truth)) < 0.3)
    report = scan(rows, np.where(shared, 0, truth), benign=0)
    assert (report["status"] != "noisy").all()
    assert (report["status"][shared] == "hard").mean() > 0.95


def test_classes_that_draw_on_a_few_shared_values_keep_their_labels():
    rng = np.random.default_rng(0)
    mixes = np.array([[0.9, 0.05, 0.05], [0.15, 0.6, 0.25], [0.3, 0.2, 0.5], [0.5, 0.4, 0.1]])
    value = rng.integers(len(mixes), size=3000)
    labels = (rng.random((3000, 1)) > mixes.cumsum(axis=1)[value]).sum(axis=1)
    assert (scan(np.eye(4)[value], labels, benign=0)["fixed"] == labels).all()


@pytest.mark.parametrize(
    "wrong", [pytest.param([0] * 4, id="one label"), pytest.param([1, 2, 3, 0], id="the next")]
)
def test_a_rate_that_every_class_shares_is_noise_even_with_no_benign_class(wrong):
    rows, truth = blobs([500] * 4)
    slipped = np.random.default_rng(1).random(len(truth)) < 0.3
    assert (
        scan(rows, np.where(slipped, np.take(wrong, truth), truth))["fixed"] == truth
    ).mean() > 0.99


def test_labels_that_slip_toward_a_border_are_kept_and_the_most_contradicted_come_first():
    rng = np.random.default_rng(0)
    truth, depth = rng.integers(2, size=4000), rng.random(4000)
    rows = np.c_[(2 * truth - 1) * (0.3 + depth), 0.1 * rng.normal(size=(4000, 2))]
    labels = np.where(rng.random(4000) < 0.4 * (1 - depth), 1 - truth, truth)
    report = scan(rows, labels)
    assert (report["fixed"] != truth).sum() <= (labels != truth).sum()
    assert (labels != truth)[report["suspicion"].nlargest(400).index].mean() > 0.95


def test_overlapping_classes_are_hard_and_keep_their_labels():
    rows, truth = blobs([1000] * 3)
    rows[truth == 2] = rows[truth == 1][::-1] + np.random.default_rng(1).normal(
        0.25, 0.2, (1000, 12)
    )
    report = scan(rows, truth)
    assert (report["fixed"] != truth).mean() < 0.005
    assert (report["status"][truth > 0] == "hard").mean() > 0.1
    assert (report["status"][truth == 0] == "clean").mean() > 0.99


@pytest.mark.parametrize("shares", [[0.5, 0.3, 0.2], [0.93, 0.07], [0.8, 0.1, 0.1]])
@pytest.mark.parametrize("benign", [None, 0])
def test_labels_that_the_columns_say_nothing_about_are_kept(shares, benign):
    rng = np.random.default_rng(0)
    labels = rng.choice(len(shares), 1500, p=shares)
    assert (scan(rng.normal(size=(1500, 6)), labels, benign)["fixed"] == labels).all()


@pytest.mark.parametrize("hosts", [[0], [0, 1, 2]], ids=["among benign rows", "everywhere"])
def test_a_class_that_the_columns_cannot_see_is_kept_beside_ones_that_they_can(hosts):
    rows, truth = blobs([1500, 600, 600])
    hidden = np.isin(truth, hosts) & (np.random.default_rng(1).random(len(truth)) < 0.07)
    labels = np.where(hidden, 3, truth)
    report = scan(rows, labels, benign=0)
    assert (report["fixed"] == labels).all()
    assert (report["status"][hidden] == "hard").all()


def test_an_attack_of_which_half_looks_benign_is_kept():
    rows, labels = blobs([2000, 300])
    labels[:300] = 1
    assert (scan(rows, labels, benign=0)["fixed"] == labels).all()


@pytest.mark.parametrize("gap", [0.7, 1.5])
@pytest.mark.parametrize("sizes", [[1500, 1500], [2400, 600], [1000] * 3])
def test_clouds_that_overlap_to_their_centres_keep_their_labels(sizes, gap):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.random.default_rng(0).normal(size=(len(labels), 4)) + gap * np.eye(4)[labels]
    assert (scan(rows, labels, benign=0)["fixed"] != labels).mean() < 0.005


@pytest.mark.parametrize("rate", [0, 0.2])
def test_a_class_of_one_row_survives_even_inside_another(rate):
    rows, truth = blobs([300, 300])
    labels = np.r_[2, uniform(truth, rate)[1:]]
    assert scan(rows, labels)["status"][0] == "hard"


def test_a_small_class_survives_heavy_noise_in_the_large_ones():
    rows, truth = blobs([1500, 1500, 8])
    labels = np.where(truth == 2, 2, uniform(truth, 0.3))
    assert (scan(rows, labels)["fixed"][truth == 2] == 2).all()


def test_stray_labels_among_identical_rows_are_corrected():
    distinct, kind = blobs([4, 4, 4])
    rows, truth = np.repeat(distinct, 200, axis=0), np.repeat(kind, 200)
    assert (scan(rows, uniform(truth, 0.1))["fixed"] == truth).all()


@pytest.mark.parametrize("rate", [0, 0.05])
def test_identical_rows_that_keep_a_mix_of_labels_are_hard(rate):
    rows, truth = blobs([600, 600, 600])
    mix = np.tile([0, 0, 0, 1, 1], 40)
    report = scan(np.r_[rows, np.tile(rows[0], (200, 1))], np.r_[uniform(truth, rate), mix])
    duplicates = report[len(rows) :]
    assert (duplicates["status"] == "hard").all()
    assert (duplicates.groupby("label")["suspicion"].nunique() == 1).all()


@pytest.mark.parametrize("labelled", [[0], [2], [0, 1, 2]])
def test_a_tight_group_unlike_any_class_is_hard(labelled):
    rows, truth = blobs([1500, 600, 200])
    group = 40 + np.random.default_rng(2).normal(size=(24, COLUMNS))
    report = scan(np.r_[rows, group], np.r_[uniform(truth, 0.1), np.resize(labelled, 24)])
    assert (report["status"][len(rows) :] == "hard").all()


def test_constant_empty_and_text_columns_are_coped_with():
    truth = np.arange(900) % 3
    service = np.array(["http", "dns", "ssh"])[truth]
    rows = np.random.default_rng(0).normal(size=(900, 2))
    report = scan(rows, uniform(truth, 0.1), constant=1, empty=np.nan, service=service)
    assert (report["fixed"] != truth).mean() < 0.005


def test_rows_with_no_label_get_a_proposal():
    rows, truth = blobs([300] * 3)
    missing = np.arange(len(truth)) % 3 == 0
    report = scan(rows, np.where(missing, UNLABELLED, uniform(truth, 0.2)))[missing]
    assert (report["status"] == "unlabelled").all()
    assert (report["proposed"] == truth[missing]).mean() > 0.99


def test_a_reference_row_has_no_say_in_its_own_support():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=2000)
    _, scores = fitted(rng.normal(size=(2000, 6)).astype(np.float32), labels)
    assert scores.support.mean() == pytest.approx(0.5, abs=0.02)


def test_new_rows_are_corrected_and_judged_the_same_whole_or_by_parts():
    rows, truth = blobs([300] * 3)
    method, _ = fitted(rows, uniform(truth, 0.2))
    new, new_truth = blobs([40] * 3, seed=5)
    labels, reference = uniform(new_truth, 0.2, seed=6), np.full(120, NEW_ROW)
    whole = method.score(new, labels, reference)
    np.testing.assert_array_equal(whole.probabilities.argmax(axis=1), new_truth)
    part = method.score(np.r_[rows[:1], new[:7]], np.r_[0, labels[:7]], np.r_[0, reference[:7]])
    np.testing.assert_allclose(part.probabilities[1:], whole.probabilities[:7], atol=1e-6)


def test_a_label_that_only_new_rows_carry_is_doubted_but_kept():
    rows, truth = blobs([300] * 3)
    method, _ = fitted(rows, uniform(truth, 0.2), classes=4)
    scores = method.score(rows[:20], np.full(20, 3), np.full(20, NEW_ROW))
    assert (scores.probabilities.argmax(axis=1) == 3).all()
    assert (scores.support < method.suggested.min_support).all()


def test_one_decision_does_not_overturn_a_crowd():
    rows, labels = blobs([1500, 600])
    labels[0] = 1
    _, scores = fitted(rows, labels, certain=np.arange(len(rows)) == 0)
    assert (scores.probabilities[1:].argmax(axis=1) == labels[1:]).all()


@pytest.mark.parametrize("seed", range(3))
def test_light_noise_in_the_largest_class_is_not_taken_for_overlap(seed):
    flows, truth = demo_flows(activities=OFFICE_DAY)
    report = ncrt_core.scan(flows[:6000], seed=seed).to_frame()
    slipped = (truth[:6000] == "Benign") & (report["label"] != "Benign")
    assert (report["status"][slipped] == "noisy").mean() > 0.9


def test_the_seed_alone_decides_the_result():
    rows, truth = blobs([150] * 3, spread=1.0)
    first, again, other = (
        fitted(rows, uniform(truth, 0.2), seed=s)[1].probabilities for s in (3, 3, 4)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_progress_names_each_stage_and_never_goes_back():
    rows, truth = blobs([50, 50])
    stages = {}
    Combined(MethodConfig(2, progress=stages.__setitem__)).fit(rows, truth, np.zeros(100, bool))
    assert len(stages) > 2
    assert np.all(np.diff([0, *stages.values(), 1]) >= 0)


def test_a_small_benign_class_is_found_although_most_of_its_label_is_noise():
    rows, truth = blobs([600, 1500, 1200, 1000, 700])
    rng = np.random.default_rng(1)
    swapped = np.where(truth == 0, rng.integers(1, 5, len(truth)), 0)
    labels = np.where(rng.random(len(truth)) < 0.4, swapped, truth)
    assert (scan(rows, labels, benign=0)["fixed"] != truth).mean() < 0.01
