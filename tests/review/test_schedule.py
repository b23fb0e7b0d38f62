import numpy as np
import pytest

from ncrt_core.review.schedule import Oddity, Window, implied_schedule

BENIGN, SCAN, FLOOD = range(3)
REST = 9


def schedule(*runs):
    """Each run is a lane, a label and its times."""
    rows = np.array(sorted((time, lane, label) for lane, label, times in runs for time in times))
    found = implied_schedule(*rows.T, {SCAN, FLOOD}, REST)
    return found, {odd: rows[found.oddity == odd, 0].tolist() for odd in Oddity}


def test_an_attack_has_a_window_for_each_burst_and_the_rows_off_them_stand_out():
    found, odd = schedule(
        (0, SCAN, [*range(1000, 2000, 10), 5000, *range(9000, 9500, 10)]),
        (0, BENIGN, [500, 1505, 3000]),
        (0, -1, [1605]),
        (1, BENIGN, range(0, 10_000, 7)),
    )
    assert found.windows == [Window(0, SCAN, 1000, 1990, 100), Window(0, SCAN, 9000, 9490, 50)]
    assert (odd[Oddity.INSIDE], odd[Oddity.OUTSIDE], found.handovers) == ([1505], [5000], [])


def test_a_beacon_that_comes_in_spurts_has_one_window():
    spurts = [start + second for start in range(0, 36_000, 1800) for second in range(6)]
    found, _ = schedule((0, SCAN, spurts))
    assert found.windows == [Window(0, SCAN, 0, 34_205, 120)]


def test_a_slow_episode_is_a_window_beside_a_fast_one():
    found, _ = schedule((0, SCAN, [*range(0, 24_000, 600), *range(90_000, 92_000)]))
    assert found.windows == [Window(0, SCAN, 0, 23_400, 40), Window(0, SCAN, 90_000, 91_999, 2000)]


def test_scattered_errors_in_a_busy_lane_make_no_window():
    errors = list(range(1, 10_000, 1000))
    found, odd = schedule(
        (0, SCAN, range(100)), (1, SCAN, errors), (1, BENIGN, range(0, 10_000, 10))
    )
    assert [window.lane for window in found.windows] == [0]
    assert odd[Oddity.OUTSIDE] == errors


def test_an_attack_amid_more_ordinary_traffic_does_not_make_that_an_exception():
    found, odd = schedule((0, SCAN, range(1000, 2000, 20)), (0, BENIGN, range(0, 3000, 3)))
    assert len(found.windows) == 1
    assert odd[Oddity.INSIDE] == []


def test_among_the_other_pairs_an_attack_is_odd_only_when_it_runs_nowhere():
    _, odd = schedule((0, SCAN, range(1000, 2000, 10)), (REST, SCAN, [1500, 8000]))
    assert odd[Oddity.OUTSIDE] == [8000]


@pytest.mark.parametrize("labels", [(BENIGN, SCAN), (SCAN, BENIGN), (SCAN, FLOOD)])
def test_steady_traffic_that_changes_its_label_is_one_handover(labels):
    found, _ = schedule((0, labels[0], range(0, 3000, 10)), (0, labels[1], range(3000, 9000, 10)))
    (handover,) = found.handovers
    assert (handover.before, handover.after) == labels
    assert 2990 < handover.at <= 3000
    if labels[0] == BENIGN:
        assert handover.beyond == Window(0, BENIGN, 0, 2990, 300)


@pytest.mark.parametrize(
    "benign",
    [range(0, 3000, 60), range(0, 2900, 10), range(5, 9000, 12), [3000] * 30],
    ids=["far thinner", "after a pause", "going on inside", "at the same instant"],
)
def test_other_traffic_at_an_edge_is_no_handover(benign):
    found, _ = schedule((0, BENIGN, benign), (0, SCAN, range(3000, 9000, 10)))
    assert (len(found.windows), found.handovers) == (1, [])
