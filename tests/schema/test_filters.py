import numpy as np
import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.schema.filters import Filter, common_values, passing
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


@pytest.mark.parametrize(
    "times",
    [
        [f"{text}Z" for text in ISO],
        pd.to_datetime(ISO, utc=True).tz_convert("Asia/Tokyo"),
        pd.to_datetime(ISO, utc=True).tz_convert("America/Halifax").astype(str),
        pd.to_datetime(ISO).as_unit("s").astype(int),
    ],
)
def test_a_windows_offset_counts(times):
    window = Filter("Timestamp", start="2017-07-06 16:00+02:00", end="2017-07-06T09:45-05:00")
    assert np.flatnonzero(passing(table(times), window)).tolist() == [1, 2]


BIG = 123456789012345678


@pytest.mark.parametrize(
    ("cells", "parts", "rows"),
    [
        (BIG + np.arange(4), {"values": (BIG + 1,)}, [1]),
        (BIG + np.arange(4), {"values": (str(BIG + 2), 0.5, 10**30)}, [2]),
        (BIG + np.arange(4), {"min": BIG + 1, "max": BIG + 2}, [1, 2]),
        (pd.array([BIG, None, BIG + 1, 0], "Int64"), {"values": (BIG, 0)}, [0, 3]),
        (pd.array([BIG, None, BIG + 1, 0], "Int64"), {"max": BIG}, [0, 3]),
        (np.uint64(2**63) + np.arange(4, dtype="uint64"), {"values": (2**63 + 1, -1)}, [1]),
        (np.arange(4, dtype="uint8"), {"min": 0.5, "max": 1000}, [1, 2, 3]),
        (np.float32([0.1, 0.2, 0.3, np.nan]), {"values": (0.1, "")}, [0, 3]),
        (np.float32([0.1, 0.2, 0.3, np.nan]), {"min": -1e300, "max": 0.2}, [0, 1]),
        ([True, False, True, False], {"values": (True,)}, [0, 2]),
        (["TRUE", "maybe", "true", "false"], {"values": (True,)}, [0, 2]),
    ],
)
def test_values_are_compared_in_the_columns_own_type(cells, parts, rows):
    data = labelled(pd.DataFrame({"x": cells, "size": [1, 5, 1, 7], "label": list("abab")}))
    assert np.flatnonzero(passing(data, Filter("x", **parts))).tolist() == rows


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
        (Filter("port", ("http",)), 'holds numbers, and "http" is not one.$'),
        (Filter("port", min=float("nan")), '"nan" is not one'),
        (Filter("Timestamp", start=""), '"" is not a time'),
        (Filter("Timestamp", start="14:00", end=" "), "is not a time"),
        (Filter("Timestamp", end="now"), "is not a time"),
        (Filter("Timestamp", start="2017-07-06 14:00+02:00"), "do not say what zone"),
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


@pytest.mark.parametrize(
    ("column", "parts", "words", "rows"),
    [
        ("port", {"values": (80,)}, "is not 80", [1, 2, 3]),
        ("port", {"values": (80, "")}, "is not one of 80 and empty", [1, 3]),
        ("port", {"min": 80, "max": 443}, "outside 80 to 443", [2, 3]),
        ("port", {"min": 443}, "below 443", [0, 2]),
        (
            "port",
            {"values": (80, 8080), "max": 443},
            "is not one of 80 and 8080 or above 443",
            [1, 2, 3],
        ),
        ("Src IP", {"networks": ("10.0.0.0/24",)}, "not in 10.0.0.0/24", [1, 2, 3]),
        ("Timestamp", {"end": "2017-07-06"}, "after 2017-07-06", [3]),
    ],
)
def test_a_negated_filter_passes_the_other_rows_and_says_so(column, parts, words, rows):
    condition = Filter(column, **parts, negate=True)
    assert np.flatnonzero(passing(table(), condition)).tolist() == rows
    assert condition.words == f"{column} {words}"
