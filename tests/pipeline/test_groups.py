from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage

import ncrt_core
from benchmarks.cases import published
from ncrt_core.arrays import UNLABELLED
from ncrt_core.methods.triage import Thresholds
from ncrt_core.pipeline.groups.grouper import Grouper, number_groups
from ncrt_core.pipeline.groups.hierarchy import best_cut, ward_merges
from ncrt_core.pipeline.groups.microclusters import find_microclusters
from ncrt_core.pipeline.groups.value_votes import ValueVotes, bin_edges
from ncrt_core.samples.demo import demo_flows
from ncrt_core.schema.duplicates import unique_rows
from tests.helpers import made_up_result


def grouped(rows, given, outcome=None, doubt=0.0, certain=False, seed=0):
    rows, given = np.asarray(rows, dtype=np.float32), np.asarray(given)
    outcome = given.clip(0) if outcome is None else outcome
    ones = np.ones(len(given))
    # Support makes a row clean where its outcome is its label, and noisy elsewhere.
    result = made_up_result(
        given,
        classes=range(max(outcome.max() + 1, 2)),
        proposal=outcome,
        entropy=0 * ones,
        support=ones * (outcome == given),
        confidence=ones - doubt,
        suspicion=ones * doubt,
        unique_row=unique_rows(rows).of_row,
        suggested=Thresholds(1, 0.5, 0),
    )
    decided = np.where(certain, outcome, UNLABELLED)
    placed = Grouper(rows, result, decided, np.arange(len(rows)), seed).place(rows, result, decided)
    return placed["group"].map(number_groups(placed, 0)).to_numpy()


def wrong_after(looks, report, truth):
    """Labels still wrong once each of the first groups has taken its commonest true label."""
    majority = truth.groupby(report["group"]).transform(lambda labels: labels.mode()[0])
    return (report["label"].mask(report["group"] < looks, majority) != truth).sum()


def clusters_made(merges, count):
    members = [frozenset([cell]) for cell in range(count)]
    for kept, absorbed in merges:
        members[kept] |= members[absorbed]
        yield members[kept]


@pytest.fixture(scope="module")
def demo():
    flows, truth = demo_flows()
    return flows, truth, ncrt_core.scan(flows, label="label").to_frame()


def test_twenty_groups_fix_most_of_the_demo_and_all_of_them_break_little(demo):
    flows, truth, report = demo
    assert wrong_after(20, report, truth) < 0.25 * (flows["label"] != truth).sum()
    assert wrong_after(len(report), report, truth) < 10


def test_a_real_port_scan_published_as_benign_tops_the_list(public_data):
    table = published("cic-ids2017-corrected").sample(12_000, seed=0).frame
    truth = table["label"]
    given = truth.replace("Infiltration - Portscan", "BENIGN")
    report = ncrt_core.scan(table.assign(label=given), label="label").to_frame()
    hidden = (given != truth).sum()
    assert wrong_after(15, report, truth) < 0.2 * hidden
    assert wrong_after(100, report, truth) < 0.05 * hidden


def test_a_repeated_value_of_another_class_casts_doubt_on_rows_far_from_it():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(3000, 4)).astype(np.float32)
    labels = np.repeat([1, 0], [500, 2500])
    rows[:500, 0] += 3
    rows[:560, 3] = 0.25
    rows[500:560, 1] -= 8
    doubt = ValueVotes(rows, labels, np.ones(3000), 2, seed=0).read(rows, labels).doubt
    assert np.median(doubt[500:560]) > 10 * np.median(doubt[560:])


def test_a_repeated_value_shares_its_bin_with_no_other():
    column = np.r_[np.linspace(0, 1000, 5000), np.full(40, 443.0)].astype(np.float32)
    bins = np.searchsorted(bin_edges(column), column, side="right")
    assert set(column[bins == bins[-1]]) == {443}


def test_proposals_of_one_kind_are_ranked_by_how_many_they_are():
    rows = np.random.default_rng(0).normal(size=(600, 3))
    outcome = np.repeat([0, 1, 2], 200)
    rows[:, 0] += 20 * outcome
    given = outcome.copy()
    given[:30], given[200:280] = 1, 2
    group = grouped(rows, given, outcome)
    assert set(group[200:280]) == {0}
    assert set(group[:30]) == {1}


def test_decided_rows_need_no_look():
    rows = np.random.default_rng(0).normal(size=(300, 3))
    given, outcome = np.repeat([0, 1], 150), np.repeat([1, 0, 1], [100, 50, 150])
    certain = np.arange(300) < 100
    assert grouped(rows, given, outcome)[certain].max() == 0
    group = grouped(rows, given, outcome, certain=certain)
    assert group[certain].min() > group[~certain].max()


def test_the_seed_settles_the_groups():
    rng = np.random.default_rng(0)
    rows, given = rng.normal(size=(3000, 5)), rng.integers(3, size=3000)
    first, again, other = (grouped(rows, given, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@for_any(
    count=st.sampled_from([1, 2, 10, 400]),
    columns=st.integers(1, 4),
    values=st.sampled_from([1, 2, 1000]),
    classes=st.sampled_from([1, 2, 50]),
    decided=st.sampled_from([0, 0.5, 1]),
)
def test_any_table_is_grouped_by_given_class_with_identical_rows_together(
    count, columns, values, classes, decided
):
    rng = np.random.default_rng(0)
    rows = rng.integers(values, size=(count, columns)) / values
    given = rng.integers(UNLABELLED, classes, size=count)
    group = grouped(rows, given, doubt=rng.random(count), certain=rng.random(count) < decided)
    assert set(group) == set(range(group.max() + 1))
    assert pd.Series(given).groupby(group).nunique().max() == 1
    assert pd.Series(group).groupby([given, *rows.T]).nunique().max() == 1


def test_held_out_rows_of_one_class_are_grouped_apart_and_last():
    flows = demo_flows()[0][::6].reset_index(drop=True)
    held_out = (flows["label"] == "DoS") & (flows.index % 2 == 0)
    flows["split"] = np.where(held_out, "test", "train")
    group = ncrt_core.scan(flows, label="label", holdout="split=test").to_frame()["group"]
    assert group[held_out].min() == group[~held_out].max() + 1


def test_a_few_far_points_in_a_crowd_get_a_cell_of_their_own():
    rng = np.random.default_rng(0)
    points = rng.normal(scale=0.01, size=(20_000, 3)).astype(np.float32)
    points[:20] += 5
    _, cell = find_microclusters(points, np.ones(len(points)), 100, rng)
    assert cell.max() < 110
    assert not set(cell[:20]) & set(cell[20:])


def test_a_weight_merges_like_that_many_copies_under_scipys_ward():
    rng = np.random.default_rng(0)
    centres, weights = rng.normal(size=(40, 3)), rng.integers(1, 5, 40)
    members = [frozenset([cell]) for cell in np.repeat(np.arange(40), weights)]
    for left, right, *_ in linkage(np.repeat(centres, weights, axis=0), "ward"):
        members.append(members[int(left)] | members[int(right)])
    expected = {cluster for cluster in members if len(cluster) > 1}
    assert set(clusters_made(ward_merges(centres, weights), 40)) == expected


@pytest.fixture(scope="module")
def small_tree():
    """Its merges, and what a look at each of its clusters gains, cells first."""
    rng = np.random.default_rng(0)
    merges, wrong = ward_merges(rng.normal(size=(8, 2)), np.ones(8)), rng.uniform(1, 10, 8)
    clusters = [frozenset([cell]) for cell in range(8)] + list(clusters_made(merges, 8))
    return merges, {
        cluster: wrong[list(cluster)].sum() / len(cluster) ** 0.3 for cluster in clusters
    }


def gains_of_cut(tree, looks, price):
    merges, gain = tree
    cut = best_cut(merges, *np.split(np.array(list(gain.values())), [8]), looks, price)
    return np.array([gain[frozenset(np.flatnonzero(cut == cluster))] for cluster in set(cut)])


@pytest.mark.parametrize("price", [0.5, 2, 3, 4, 8])
def test_no_choice_of_clusters_profits_more_than_the_cut(small_tree, price):
    gain = small_tree[1]
    best = max(
        sum(gain[cluster] - price for cluster in choice)
        for count in range(9)
        for choice in combinations(gain, count)
        if not any(one & other for one, other in combinations(choice, 2))
    )
    assert (gains_of_cut(small_tree, 8, price) - price).clip(0).sum() == pytest.approx(best)


def test_fewer_looks_make_a_coarser_cut(small_tree):
    sizes = [len(gains_of_cut(small_tree, looks, 0.01)) for looks in (1, 4, 8)]
    assert 1 == sizes[0] < sizes[1] < sizes[2] == 8
