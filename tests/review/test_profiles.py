import numpy as np
import pandas as pd
import pytest

from ncrt_core.review.explanations.near_copies import near_copies
from ncrt_core.review.explanations.profiles import Profiles
from ncrt_core.review.explanations.units import column_units
from tests.helpers import labelled

ODD = np.arange(20)  # labelled Benign, and as large as DoS


@pytest.fixture(scope="module")
def profiles():
    rng, place = np.random.default_rng(0), np.arange(800)
    large = (place >= 400) | np.isin(place, ODD)
    payload = rng.integers(0, 300, 800) + 1200 * large
    frame = pd.DataFrame(
        {
            "Subflow Fwd Bytes": payload,
            "Fwd Packet Length Mean": payload / rng.uniform(3, 3.1, 800),
            "Total Length of Fwd Packets": payload,
            "Flow Duration": rng.integers(0, 3_000_000, 800) + 1_000_000 * large,
            "Total Fwd Packets": rng.integers(1, 9, 800),
            "service": rng.choice([*"abcdefghi"], 800),
            "Label": np.where(place < 400, "Benign", "DoS"),
        }
    )
    data = labelled(frame)
    return Profiles(data, (place >= 400).astype(int), ~data.held_out)


@pytest.mark.parametrize("rival", [1, None])
def test_a_quantity_is_drawn_once_and_as_its_flow_field(profiles, rival):
    (reasons,) = profiles.reasons([(ODD, 0, rival)])
    best, names = reasons[0], {reason.feature for reason in reasons}
    assert best.feature == "Total Length of Fwd Packets"
    assert not names & {"Subflow Fwd Bytes", "Fwd Packet Length Mean"}
    assert best.ticks[0].endswith(" B")
    assert best.ticks[-1].endswith(" kB")
    assert np.dot(best.own, best.given) < 0.05
    assert (best.rival is None) == (rival is None)


def test_named_features_lead_and_every_category_drawn_is_named(profiles):
    (reasons,) = profiles.reasons([(ODD, 0, None)], first=["service", "Label", "Subflow Fwd Bytes"])
    names = [reason.feature for reason in reasons]
    assert names[:2] == ["service", "Subflow Fwd Bytes"]
    assert "Total Length of Fwd Packets" not in names
    assert (len(reasons[0].ticks), reasons[0].ticks[-1]) == (5, "other")
    assert sum(reasons[0].given) == pytest.approx(1, abs=0.001)


def test_units_are_read_from_names():
    expected = {
        "Flow Duration": "12.3 ms",
        "Flow IAT Max": "12.3 ms",
        "gap_time_ms": "12.3 s",
        "Total Length of Fwd Packets": "12.3 kB",
        "Flow Bytes/s": "12.3 kB/s",
        "Fwd Packets/s": "12.3k packets/s",
        "NUM_PKTS_UP_TO_128_BYTES": "12.3k packets",
        "Packet Length Variance": "12.3k",
        "Destination Port": "12345",
        "Idle Max": "12.3k",  # far longer than any flow, so in some other unit
    }
    frame = pd.DataFrame(dict.fromkeys(expected, (12345, 7)) | {"Idle Max": (1e15, 0)})
    data = labelled(frame.assign(Label=["a", "b"]), fields=(("duration", "Flow Duration:us"),))
    units = column_units(data)
    assert {name: units[name].with_noun(units[name].text(12345)) for name in expected} == expected


def test_near_copies_are_found_among_counts_with_missing_cells():
    """As Zeek's are, which pandas holds in a type of their own."""
    sent = pd.array([None, *range(99)], dtype="Int64")
    features = pd.DataFrame({"sent": sent, "twice": 2 * sent, "ttl": np.arange(100) % 2})
    assert near_copies(features, np.arange(100))[0].tolist() == [True, True, False]


def test_a_column_that_is_zero_only_because_a_drawn_one_is_gets_no_chart():
    rng, is_empty = np.random.default_rng(0), np.arange(600) < 60
    sent, spread = rng.integers(1, 900, (2, 600)) * ~is_empty
    frame = pd.DataFrame({"sent": sent, "spread": spread, "ttl": np.where(is_empty, 64, 128)})
    data = labelled(frame.assign(label=np.resize(["a", "b"], 600)))
    profiles = Profiles(data, np.zeros(600, dtype=int), np.ones(600, dtype=bool))
    (reasons,) = profiles.reasons([(np.flatnonzero(is_empty), 0, None)], first=["sent"])
    assert [reason.feature for reason in reasons] == ["sent", "ttl"]
