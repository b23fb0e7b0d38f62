import ipaddress

from ncrt_core.samples.demo import demo_flows
from tests.helpers import labelled


def test_the_demo_has_a_rare_class_and_both_kinds_of_error():
    flows, truth = demo_flows()
    shares = truth.value_counts(normalize=True)
    assert shares.iloc[0] > 0.5
    assert shares.iloc[-1] < 0.005
    wrong = flows[flows["label"] != truth]
    block = wrong["src_ip"] == "192.168.10.8"
    assert block.sum() > 350
    assert wrong[~block]["src_ip"].nunique() > 30


def test_the_demo_names_no_real_host():
    flows, _ = demo_flows()
    assert not any(ipaddress.ip_address(ip).is_global for ip in {*flows.src_ip, *flows.dst_ip})


def test_the_demos_addresses_and_times_are_context():
    columns = labelled(demo_flows()[0]).columns
    context = [column.name for column in columns if column.role == "context"]
    assert context == ["timestamp", "src_ip", "src_port", "dst_ip"]
