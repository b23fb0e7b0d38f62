import numpy as np
import pandas as pd
import pytest

from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.review.decisions import Decision, Kind
from ncrt_core.review.spot_check import Sample
from ncrt_core.session.benefit.by_class import compare_by_class
from ncrt_core.session.benefit.by_spot_check import (
    compare_hits,
    measure_benefit,
    obstacle,
    training_rows,
)
from ncrt_core.session.session import open_session
from ncrt_core.session.spot_checks import HOW, latest_spot_check, start_spot_check
from tests.helpers import decide, open_file, planned


@pytest.fixture
def flows():
    """1,200 rows in three well-separated classes: a half, a third and a sixth."""
    rng, truth = np.random.default_rng(0), np.resize([0, 0, 0, 1, 1, 2], 1200)
    values = np.exp(rng.normal(size=(1200, 3)) + 6 * np.eye(3)[truth])
    return (
        pd.DataFrame(values.round(4))
        .add_prefix("size")
        .assign(label=np.array(["benign", "dos", "probe"])[truth])
    )


@pytest.fixture
def noisy(flows, workspace, tmp_path):
    """Every row has a twin, and four in five attacks are labelled benign."""
    pd.concat([flows, flows]).to_csv(tmp_path / "flows.csv", index=False)
    dataset = open_file(workspace, tmp_path / "flows.csv", noise=Noise("missed", 80))
    return open_session(workspace, dataset)


def mend(session, rows, how):
    truth = session.without_noise.labels
    decisions = (Decision(np.array([r]), Kind.RELABEL, truth.names[truth.codes[r]]) for r in rows)
    session.record(session.act(how), tuple(decisions))
    return session.refreshed()


def spot_check(session, answers):
    start_spot_check(session, 100)
    session = mend(session, latest_spot_check(session).sample.rows[:answers], HOW)
    return session, latest_spot_check(session)


def test_a_review_that_mends_missed_attacks_is_seen_to_help(noisy):
    session, check = spot_check(mend(noisy, range(2400), "row"), answers=100)
    assert obstacle(planned(session), check) is None
    found = measure_benefit(planned(session), check)
    assert found.before.low < 0.5 < found.before.high
    assert found.after.value > 0.97
    assert found.verdict.startswith("Yes")


def test_checked_rows_and_their_twins_are_held_out(noisy):
    session, check = spot_check(noisy, answers=40)
    held = {(row + shift) % 2400 for row in check.sample.rows for shift in (0, 1200)}
    assert set(np.flatnonzero(~training_rows(session, check))) == held


@pytest.mark.parametrize(("answers", "words"), [(29, "Too few"), (30, "nothing to compare")])
def test_it_says_why_there_is_no_answer(noisy, answers, words):
    assert "Too few" in obstacle(planned(noisy), None)
    session, check = spot_check(noisy, answers)
    assert words in obstacle(planned(session), check)


def test_the_interval_covers_the_true_gain_though_the_sample_favours_a_small_class():
    sample = Sample(tuple(range(100)), ("big",) * 60 + ("small",) * 40, {"big": 900, "small": 100})
    small, rng, covered = np.arange(100) >= 60, np.random.default_rng(0), []
    for draw in rng.random((200, 100)):
        won, lost = draw < np.where(small, 0.6, 0.05), draw > 0.97
        gain = compare_hits(sample, np.arange(100), ~won, ~lost).gain
        covered.append(gain.low < 0.1 * 0.6 + 0.9 * 0.05 - 0.03 < gain.high)
        assert gain.high - gain.low < 0.3
    assert np.mean(covered) >= 0.95


def test_with_no_spot_check_cross_validation_sees_the_gain_class_by_class(noisy):
    found = compare_by_class(planned(mend(noisy, range(2400), "row")))
    assert found.gain.low > 0
    for side in ("unchanged", "relabelled"):
        # Every row has a twin, so these would be high if a twin had been learnt from.
        assert (found.classes.loc[["dos", "probe"], (side, "before")] < 0.35).all()
        assert (found.classes.loc[["dos", "probe"], (side, "after")] > 0.97).all()
    assert found.classes.xs("rows", axis=1, level=1).to_numpy().sum() == 2400


def test_a_held_out_split_sees_a_review_that_harmed_one_class(flows, workspace, tmp_path):
    flows.assign(split=np.where(flows.index < 900, "train", "test")).to_csv(
        tmp_path / "flows.csv", index=False
    )
    session = open_session(
        workspace, open_file(workspace, tmp_path / "flows.csv", holdout=("split=test",))
    )
    harmed = decide(
        session, np.flatnonzero(flows["label"] == "probe"), Kind.RELABEL, "dos", how="selection"
    )
    found = compare_by_class(planned(harmed))
    assert "300 held-out rows" in found.basis
    assert "a loss" in found.verdict
    assert found.classes["unchanged"].loc["probe"].tolist() == [50, 1, 0]
    assert found.classes["unchanged"].loc["benign", "after"] > 0.97
