import numpy as np
import pandas as pd
import pytest

from ncrt_core.review.explanations.flow_lead import flow_leads
from tests.helpers import labelled, undecided

ZEEK = {
    "id.orig_h": "10.0.0.5",
    "id.resp_h": "10.0.0.9",
    "id.resp_p": 80,
    "proto": "tcp",
    "service": "-",
    "duration": 5.3,
    "orig_bytes": 0,
    "resp_bytes": 0,
    "conn_state": "S0",
    "orig_pkts": 3,
    "orig_ip_bytes": 180,
    "resp_pkts": 0,
}
CIC = {"Protocol": 17, "Flow Duration": 1500, "Total Fwd Packets": 1, "Flow IAT Mean": 2}


def table(*flows, **options):
    labels = np.resize(["Benign", "Scan"], len(flows))
    pairs = zip(flows, labels, strict=True)
    return labelled(pd.DataFrame([{"label": label} | flow for flow, label in pairs]), **options)


def lead(data, row=0):
    return flow_leads(data, undecided(data), np.array([row]))[0]


def lines(data, row):
    return [(line.lead, line.ends, line.label) for line in lead(data, row).activity.lines]


@pytest.mark.parametrize(
    ("flow", "details"),
    [
        ({}, "TCP, 3 packets out and none back, no payload, 5.3 s, unanswered (S0)"),
        (
            {"service": "http", "orig_bytes": 1234, "resp_bytes": 999_999, "resp_pkts": 1200},
            "TCP (http), 3 packets out and 1,200 back, payload 1.23 kB out and 1 MB back, "
            "5.3 s, unanswered (S0)",
        ),
        (  # payload that Zeek left unset may not have been 0
            {"duration": None, "orig_bytes": None, "resp_bytes": None, "conn_state": "XY"},
            "TCP, 3 packets out and none back, 180 B out, 0 s, state XY",
        ),
    ],
)
def test_a_zeek_flow_in_words(flow, details):
    assert lead(table(ZEEK | flow, ZEEK)).details == details


@pytest.mark.parametrize(
    ("flow", "ends"),
    [
        ({}, "10.0.0.5 → 10.0.0.9:80"),
        ({"proto": "icmp"}, "10.0.0.5 → 10.0.0.9"),
        ({"id.orig_h": "fe80::1", "id.resp_h": "fe80::2"}, "fe80::1 → [fe80::2]:80"),
        ({"id.orig_h": 0x0A000005, "id.resp_h": 0x0A000009}, "10.0.0.5 → 10.0.0.9:80"),
        ({"id.orig_h": 12, "id.resp_h": 7}, "host 12 → host 7 port 80"),
        ({"id.orig_h": "-", "id.resp_h": "-"}, "To port 80"),
    ],
)
def test_the_ends_of_a_flow(flow, ends):
    assert lead(table(ZEEK | flow, ZEEK | flow)).ends == ends


def test_protocol_numbers_and_the_tables_unit_of_time_are_read():
    data = table(CIC, CIC, fields=(("duration", "Flow Duration:us"),))
    assert lead(data).details == "UDP, 1 packet out, 1.5 ms"


def test_rescaled_numbers_are_not_passed_off_as_packets_and_seconds():
    flows = [{"duration": 0.25, "packets": 0.5}, {"duration": 0.75, "packets": 0.125}]
    assert lead(table(*flows)).details == "duration 0.25"  # the other orders the rows alike


def test_without_flow_fields_the_most_telling_value_leads():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 6)), columns=[*"abcdef"])
    frame["e"] += np.repeat([0, 12_000], 200)
    data = labelled(frame.assign(label=np.repeat(["Benign", "Scan"], 200)))
    assert lead(data, 300).details.startswith("e 12k, ")


def between(source, destination, **more):
    return ZEEK | {"id.orig_h": f"10.0.0.{source}", "id.resp_h": f"10.0.0.{destination}"} | more


def test_the_pairs_flows_in_either_direction_come_in_order_of_time():
    flows = [(1, 2, 100), (2, 1, 97.5), (1, 3, 100.1), (1, 2, 400), (1, 2, 10), (1, 2, 0)]
    data = table(*(between(*hosts, ts=1.6e9 + at) for *hosts, at in flows))
    assert lines(data, 0) == [
        ("1.5 min before", "10.0.0.1 → 10.0.0.2:80", "Benign"),
        ("2.5 s before", "10.0.0.2 → 10.0.0.1:80", "Scan"),
        ("this flow", "10.0.0.1 → 10.0.0.2:80", "Benign"),
        ("5 min after", "10.0.0.1 → 10.0.0.2:80", "Scan"),
    ]
    assert "this source" in lead(data, 2).activity.title
    assert lines(data, 2)[1][:2] == ("100 ms before", "10.0.0.1 → 10.0.0.2:80")


def test_without_times_the_pairs_other_flows_are_counted_by_label():
    data = table(*[between(1, 2)] * 5, between(3, 4), between(1, 2, label="DoS"))
    assert {(words, label) for words, _, label in lines(data, 0)} == {
        ("2 flows, e.g.", "Benign"),
        ("2 flows, e.g.", "Scan"),
        ("1 flow", "DoS"),
    }
    assert "DoS" not in [label for *_, label in lines(data, 6)]
    assert lead(data, 5).activity is None


@pytest.mark.parametrize("time", [{}, {"ts": 1.6e9}])
def test_held_out_labels_are_not_shown(time):
    flows = [between(1, 2, split="train", **time)] * 2
    flows.append(between(1, 2, split="test", label="Secret", **time))
    shown = {label for *_, label in lines(table(*flows, holdout=("split=test",)), 0)}
    assert "(held out)" in shown
    assert "Secret" not in shown
