"""`ncrt` and `sentinel` on public tables, by the benchmarks' cases and measures."""

import pytest

from benchmarks.cases import injected, published
from benchmarks.quality import anchors
from benchmarks.quality.measures import measure, scan

pytestmark = pytest.mark.usefixtures("public_data")
SEED = 1


def wrong(method, case):
    figures = measure(scan(case, SEED, method), case, SEED)
    return figures["given"], figures["left"]


@pytest.mark.parametrize("method", ["ncrt", "sentinel"])
def test_a_fifth_of_labels_wrong_becomes_under_three_percent(method):
    given, left = wrong(method, injected("nsl-kdd", "uniform-20", SEED))
    assert given > 19
    assert left < 3


@pytest.mark.parametrize("method", ["ncrt", "sentinel"])
def test_under_one_percent_of_right_labels_change(method):
    assert wrong(method, published("cic-ids2017").sample(10_000, SEED))[1] < 1


@pytest.mark.parametrize(
    ("method", "noise", "bar"),
    [
        ("ncrt", "uniform-50", 5.45),
        ("ncrt", "missed-50", 15.29),
        ("sentinel", "uniform-40", 9.56),
        ("sentinel", "missed-40", 8.75),
    ],
)
def test_heavy_noise_falls_under_the_published_figure_and_by_half_at_least(method, noise, bar):
    given, left = wrong(method, injected("cic-ids2017", noise, SEED))
    assert left <= min(bar, given / 2)


def test_the_published_anchors_overturn_many_right_labels_and_as_many_drawn_by_lot_few():
    """So the harm comes from where the lowest losses lie, not from the later steps."""
    lowest, by_lot = (anchors.run(name, "nsl-kdd", SEED)[0] for name in list(anchors.ANCHORS)[:2])
    assert lowest["differing"] > 5
    assert by_lot["differing"] < 2
