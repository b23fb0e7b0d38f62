import numpy as np

from ncrt_core.review.time_axis import DAY, HOUR, bin_width, busy_stretches

MONDAY = 17_350 * DAY
DAYS = [(MONDAY + day * DAY + 9 * HOUR, MONDAY + day * DAY + 17 * HOUR) for day in range(5)]
WEEK = np.concatenate([np.arange(*day) for day in DAYS])


def test_nights_and_the_years_back_to_a_stray_date_are_cut_out_but_a_lull_is_not():
    lull = (DAYS[0][0] + HOUR < WEEK) & (DAYS[0][0] + 2.5 * HOUR > WEEK)
    stray, *days = busy_stretches(np.append(0, WEEK[~lull]))
    assert days == DAYS
    assert stray[0] == 0
    assert HOUR / 2 < stray[1] < 2 * HOUR


def test_one_instant_has_room_on_both_sides():
    ((start, end),) = busy_stretches(np.full(3, MONDAY + HOUR))
    assert start < MONDAY + HOUR < end - 1


def test_bins_are_finer_in_a_narrower_view_but_no_finer_than_the_clock():
    attack = (DAYS[2][0], DAYS[2][0] + 1200)
    assert bin_width(DAYS, (MONDAY, MONDAY + 5 * DAY)) == 300
    assert bin_width(DAYS, attack) == 5
    assert bin_width(DAYS, attack, tick=60) == 60
