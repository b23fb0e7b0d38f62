import numpy as np
import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.review.filters import Filter, common_values, passing
from tests.helpers import labelled

ISO = ["2017-07-06 13:59:59", "2017-07-06 14:00:00", "2017-07-06 14:45:30", "2017-07-07 23:30:00"]


def table(times=ISO):
    return labelled(
        pd.DataFrame(
            {
                "Timestamp": times,
                "Src IP": ["10.0.0.1", "10.0.1.200", "fe80::1", None],
                "port": [80, 443, np.nan, 8080],
                "proto": ["tcp", "udp", "tcp", None],
                "label": ["a", "b", "a", "b"],
            }
        )
    )


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (Filter("port", ("80", 443.0)), [0, 1]),
        (Filter("port", ("",)), [2]),
        (Filter("port", min=443), [1, 3]),
        (Filter("port", min=80, max=443), [0, 1]),
        (Filter("proto", ("tcp",)), [0, 2]),
        (Filter("proto", ("",)), [3]),
        (Filter(" src ip", networks=("10.0.0.0/24",)), [0]),
        (Filter("Src IP", networks=("10.0.0.0/23", "fe80::/10")), [0, 1, 2]),
        (Filter("Timestamp", start="2017-07-06 14:00", end="2017-07-06 14:45"), [1, 2]),
        (Filter("Timestamp", end="2017-07-06"), [0, 1, 2]),
        (Filter("Timestamp", start="14:00", end="14:45:00"), [1]),
        (Filter("Timestamp", start="23:00", end="13:59"), [0, 3]),
        (Filter("Timestamp", start="9:00"), [0, 1, 2, 3]),
    ],
)
def test_a_filter_passes_the_rows_it_names(condition, rows):
    assert np.flatnonzero(passing(table(), condition)).tolist() == rows


@pytest.mark.parametrize(
    "times",
    [
        pd.to_datetime(ISO),
        pd.to_datetime(ISO).as_unit("s").astype(int) + 0.25,
        pd.to_datetime(ISO).as_unit("ms").astype(int),
        pd.to_datetime(ISO).strftime("%d/%m/%Y %H:%M:%S"),
        pd.to_datetime(ISO).strftime("%m/%d/%Y %I:%M:%S %p"),
        pd.to_datetime(ISO).strftime("%Y/%m/%d %H:%M:%S.%f"),
    ],
)
def test_times_are_the_same_however_they_are_written(times):
    window = Filter("Timestamp", start="2017-07-06 14:00", end="2017-07-06 14:45")
    assert np.flatnonzero(passing(table(times), window)).tolist() == [1, 2]


def test_a_value_that_is_offered_matches_its_rows():
    data = labelled(pd.DataFrame({"x": [1 / 3, 1 / 3, 1e-9, 2.0], "label": ["a", "b", "a", "b"]}))
    matches = [passing(data, Filter("x", (text,))).sum() for text in common_values(data, "x")]
    assert matches == [2, 1, 1]


def test_a_date_that_reads_two_ways_is_not_guessed():
    data = table(["4/7/2017 13:00", "4/7/2017 14:10", "4/7/2017 14:20", "4/7/2017 15:00"])
    with pytest.raises(InputError, match="Day and month"):
        passing(data, Filter("Timestamp", start="2017-07-04 14:00"))
    assert passing(data, Filter("Timestamp", start="14:00", end="14:30")).sum() == 2


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (Filter("prot", ("tcp",)), 'Did you mean "proto"'),
        (Filter("port"), "has no values"),
        (Filter("port", ("http",)), "holds numbers"),
        (Filter("proto", min=1), "does not hold numbers"),
        (Filter("Src IP", networks=("10.0.0/33",)), "Write a block like"),
        (Filter("port", networks=("10.0.0.0/8",)), "no IP addresses"),
        (Filter("port", start="14:00"), "does not hold times"),
        (Filter("Timestamp", start="6/7/2017"), "is not a time"),
        (Filter("Timestamp", start="25:00"), "is not a time"),
        (Filter("Timestamp", start="2017-07-06", end="15:00"), "both ends"),
    ],
)
def test_a_filter_that_cannot_apply_says_why(condition, cause):
    with pytest.raises(InputError, match=cause):
        passing(table(), condition)
