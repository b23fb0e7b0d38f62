import numpy as np

from ncrt_core.review.leads import find_leads, lead_angles
from ncrt_core.samples.demo import demo_flows
from ncrt_core.schema.filters import passing
from tests.helpers import labelled, opened, undecided


def test_the_benign_rows_that_go_to_the_command_server_are_near_the_top(public_data):
    data = opened(public_data / "iot-23")
    top = find_leads(data, undecided(data), lead_angles(data))[:3]
    server = next(lead for lead in top if lead.by == "id.resp_h")
    assert (server.label, server.rows, server.exceptions) == ("C&C", 6706 + 65, {"Benign": 65})


def test_a_leads_filters_select_the_rows_that_it_counts():
    flows, _ = demo_flows()
    data = labelled(flows)
    assert {"src_ip", "dst_ip", "host pair", "hour"} <= set(lead_angles(data))
    for by in lead_angles(data):
        for lead in find_leads(data, undecided(data), [by], most=5):
            rows = np.logical_and.reduce([passing(data, condition) for condition in lead.filters])
            counts = flows["label"][rows].value_counts().to_dict()
            assert counts == {
                lead.label: lead.rows - sum(lead.exceptions.values()),
                **lead.exceptions,
            }


def test_held_out_rows_are_not_counted():
    flows = demo_flows()[0]
    flows["split"] = np.resize(["train", "test"], len(flows))
    data, training = labelled(flows, holdout=("split=test",)), flows[::2]
    leads = find_leads(data, undecided(data), ["dst_ip"], most=5)
    assert [lead.rows for lead in leads] == [(training["dst_ip"] == x.value).sum() for x in leads]
