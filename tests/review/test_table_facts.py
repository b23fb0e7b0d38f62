import numpy as np
import pandas as pd
import pytest

from ncrt_core.review.table_facts.checks import check_table
from ncrt_core.review.table_facts.fact import CheckedTable, IgnoreColumns
from ncrt_core.schema.duplicates import unique_row_ids
from tests.helpers import labelled, opened

FEATURES = ["dst_port", "duration", "packets_out", "packets_back", "payload_out", "ttl"]


@pytest.fixture
def flows():
    """Sound: 600 Benign rows, then 300 DoS and 300 Scan, which no one column tells apart."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(1, 200, (1200, 6)), columns=FEATURES)
    labels = np.repeat(["Benign", "DoS", "Scan"], [600, 300, 300])
    return frame.assign(duration=rng.exponential(size=1200), label=labels)


def facts_of(data):
    return {fact.kind: fact for fact in check_table(CheckedTable(data, unique_row_ids(data)))}


def only_fact(frame, kind, **options):
    facts = facts_of(labelled(frame, **options))
    assert list(facts) == [kind]
    return facts[kind]


def copy_row(frame, row, onto):
    frame.loc[onto, FEATURES] = frame.loc[[row] * len(onto), FEATURES].set_axis(onto)


def test_a_sound_table_has_nothing_to_be_said_of_it(flows):
    copy_row(flows, 0, [1, 2, 3, 700])
    assert facts_of(labelled(flows)) == {}


def test_repeats_are_counted_by_class(flows):
    copy_row(flows, 600, range(601, 800))
    fact = only_fact(flows, "repeats")
    assert fact.sentence.startswith("199 rows (17%) repeat")
    assert fact.sentence.endswith("DoS has 300 rows and 101 distinct ones.")
    assert fact.remedies[1].rows.tolist() == list(range(601, 800))


def test_identical_rows_with_different_labels_are_listed_by_their_labels(flows):
    copy_row(flows, 0, [1, 900])
    copy_row(flows, 10, [*range(11, 20), *range(600, 606)])
    fact = only_fact(flows, "contradictions")
    lines = [["Benign and DoS", 1, 16, 6], ["Benign and Scan", 1, 3, 1]]
    assert fact.details.to_numpy().tolist() == lines
    assert fact.line_rows[1].rows.tolist() == [0, 1, 900]


def test_a_held_out_row_is_a_twin_and_contradicts_nothing(flows):
    flows["split"] = np.resize(["train", "test"], 1200)
    copy_row(flows, 0, [*range(2, 20, 2), *range(601, 613, 2)])
    copy_row(flows, 901, [903])  # both held out
    fact = only_fact(flows, "twins", holdout=("split=test",))
    assert fact.details.to_numpy().tolist() == [["DoS", 150, 6]]


@pytest.mark.parametrize(
    ("cells", "test"), [(255, "ttl = 255"), (np.arange(300) + 201, "ttl ≥ 201")]
)
def test_a_value_or_a_threshold_that_picks_out_a_class_is_named(flows, cells, test):
    flows.loc[900:, "ttl"] = cells
    fact = only_fact(flows, "giveaways")
    assert fact.details.to_numpy().tolist() == [["Scan", test, 300, 300, 0, ""]]
    assert fact.remedies == (IgnoreColumns(("ttl",)),)


def test_between_two_classes_a_giveaway_is_said_once(flows):
    flows.loc[600:899, "ttl"] = np.arange(300) + 201
    assert only_fact(flows[:900], "giveaways").details["test"].tolist() == ["ttl ≥ 201"]


def test_a_class_is_not_given_away_by_being_nearly_the_whole_table(flows):
    many = pd.concat([flows[:600]] * 40, ignore_index=True)
    assert "giveaways" not in facts_of(labelled(pd.concat([many, flows[800:1100]])))


def test_impossible_values_are_told_from_minus_one_for_none(flows):
    flows.loc[1, "duration"] = -1
    flows.loc[2, "duration"] = np.inf
    flows.loc[3, "dst_port"] = 70_000
    flows.loc[4, "packets_out"] = 0
    flows = flows.assign(seg_size=np.resize([-1, 20, 32], 1200), skew=flows["ttl"] - 100, urg=0)
    facts = facts_of(labelled(flows, fields=(("payload_out", "payload_out"),)))
    assert {line.about: line.rows.tolist() for line in facts["impossible values"].line_rows} == {
        "negative duration": [1],
        "infinite duration": [2],
        "dst_port outside 0 to 65535": [3],
        "payload out without packets": [4],
    }
    assert facts["placeholders"].details.to_numpy().tolist() == [["seg_size", 400]]
    assert facts["constant columns"].remedies == (IgnoreColumns(("urg",)),)


def test_a_column_that_varies_in_one_row_is_not_constant(flows):
    many = pd.concat([flows] * 5, ignore_index=True).assign(urg=np.arange(6000) == 1)
    assert "constant columns" not in facts_of(labelled(many))


def test_iot_23s_ddos_is_a_few_rows_repeated(public_data):
    facts = facts_of(opened(public_data / "iot-23/conn.log.labeled"))
    assert "DDoS has 14,394 rows and 17 distinct ones." in facts["repeats"].sentence
