import numpy as np
import pandas as pd
import pytest

from ncrt_core.errors import InputError
from ncrt_core.schema.filters import start_times
from ncrt_core.schema.options import TableOptions
from tests.helpers import labelled, opened
from tests.io.samples import context_of, save

SPOKEN = [
    "source",
    "destination",
    "source_port",
    "destination_port",
    "protocol",
    "start",
    "duration",
    "packets_out",
    "packets_back",
    "payload_out",
    "payload_back",
    "bytes_out",
    "bytes_back",
]
# Each tool's columns for those meanings, then other columns of its own, and its unit of duration.
LAYOUTS = {
    "CICFlowMeter 3": "Source IP,Destination IP,Source Port,Destination Port,Protocol,Timestamp,"
    "Flow Duration,Total Fwd Packets,Total Backward Packets,Total Length of Fwd Packets,"
    "Total Length of Bwd Packets,,,Subflow Fwd Bytes,us",
    "CICFlowMeter 2018": "Src_IP,Dst_IP,Src_Port,Dst_Port,Protocol,Timestamp,Flow_Duration,"
    "Tot_Fwd_Pkts,Tot_Bwd_Pkts,TotLen_Fwd_Pkts,TotLen_Bwd_Pkts,,,Fwd_Header_Len,us",
    "cicflowmeter": "src_ip,dst_ip,src_port,dst_port,protocol,timestamp,flow_duration,"
    "tot_fwd_pkts,tot_bwd_pkts,,,totlen_fwd_pkts,totlen_bwd_pkts,s",
    "Zeek": "id.orig_h,id.resp_h,id.orig_p,id.resp_p,proto,ts,duration,orig_pkts,resp_pkts,"
    "orig_bytes,resp_bytes,orig_ip_bytes,resp_ip_bytes,missed_bytes,s",
    "ToN_IoT": "src_ip,dst_ip,src_port,dst_port,proto,ts,duration,src_pkts,dst_pkts,src_bytes,"
    "dst_bytes,src_ip_bytes,dst_ip_bytes,s",
    "Argus": "SrcAddr,DstAddr,Sport,Dport,Proto,StartTime,Dur,SrcPkts,DstPkts,SAppBytes,DAppBytes,"
    "SrcBytes,DstBytes,TotBytes,s",
    "CTU-13": "SrcAddr,DstAddr,Sport,Dport,Proto,StartTime,Dur,,,,,SrcBytes,,TotPkts,TotBytes,s",
    "Bot-IoT": "saddr,daddr,sport,dport,proto,stime,dur,spkts,dpkts,,,sbytes,dbytes,pkts,bytes,s",
    "UNSW-NB15": "srcip,dstip,sport,dsport,proto,Stime,dur,Spkts,Dpkts,,,sbytes,dbytes,sttl,s",
    "nfdump": "sa,da,sp,dp,pr,ts,td,ipkt,opkt,,,ibyt,obyt,sas,fwd,s",
    "newer nfdump": "srcAddr,dstAddr,srcPort,dstPort,proto,firstSeen,duration,packets,,,,bytes,,s",
    "CIDDS": "Src IP Addr,Dst IP Addr,Src Pt,Dst Pt,Proto,Date first seen,Duration,Packets,,,,"
    "Bytes,,Flows,s",
    "NF-*": "IPV4_SRC_ADDR,IPV4_DST_ADDR,L4_SRC_PORT,L4_DST_PORT,PROTOCOL,FLOW_START_MILLISECONDS,"
    "FLOW_DURATION_MILLISECONDS,IN_PKTS,OUT_PKTS,,,IN_BYTES,OUT_BYTES,DURATION_IN,ms",
    "NFStream": "src_ip,dst_ip,src_port,dst_port,protocol,bidirectional_first_seen_ms,"
    "bidirectional_duration_ms,src2dst_packets,dst2src_packets,,,src2dst_bytes,dst2src_bytes,"
    "src2dst_duration_ms,ms",
    "Suricata": "src_ip,dest_ip,src_port,dest_port,proto,flow.start,flow.age,flow.pkts_toserver,"
    "flow.pkts_toclient,,,flow.bytes_toserver,flow.bytes_toclient,timestamp,s",
    "KDD": ",,,,protocol_type,,duration,,,src_bytes,dst_bytes,,,count,s",
}


def numbers(names, rows=60):
    values = np.random.default_rng(0).integers(40, 900, (rows, len(names)))
    return pd.DataFrame(values, columns=names).assign(label=["a", "b"] * (rows // 2))


@pytest.mark.parametrize("tool", LAYOUTS)
def test_each_tools_columns_are_known_and_bytes_with_headers_are_no_payload(tool):
    *names, unit = LAYOUTS[tool].split(",")
    fields = labelled(numbers(sorted(filter(None, names)))).fields
    assert [fields.get(meaning) or "" for meaning in SPOKEN] == names[: len(SPOKEN)]
    assert fields.duration_unit == unit


def test_bytes_of_no_known_tool_are_payload_only_if_packets_can_carry_none():
    flows = numbers(["packets_out", "bytes_out", "bytes_in"])
    assert "payload_out" not in labelled(flows).fields.columns
    flows.loc[:9, "bytes_out"] = 0
    fields = labelled(flows).fields
    assert (fields.get("payload_out"), fields.get("payload_back")) == ("bytes_out", "bytes_in")
    flows.loc[:9, "packets_out"] = 0
    assert "payload_out" not in labelled(flows).fields.columns


def test_reverse_columns_are_paired_however_the_directions_are_spelled():
    pairs = {
        ("Fwd IAT Max", "Bwd IAT Max"),
        ("Init_Win_bytes_forward", "Init_Win_bytes_backward"),
        ("Total Fwd Packet", "Total Backward Packets"),
        ("local_orig", "local_resp"),
        ("TCP_WIN_MAX_IN", "TCP_WIN_MAX_OUT"),
        ("SRC_TO_DST_AVG_THROUGHPUT", "DST_TO_SRC_AVG_THROUGHPUT"),
        ("sTtl", "dTtl"),
    }
    alone = ["Fwd Seg Size Min", "dst_host_count", "stddev"]
    names = sorted([*alone, *(name for pair in pairs for name in pair)])
    assert set(labelled(numbers(names)).fields.reverses) == pairs


def test_unnamed_columns_are_known_by_their_values():
    rng = np.random.default_rng(0)
    flows = numbers(["f"]).assign(
        a=pd.date_range("2030-01-01", periods=60, freq="s").astype(str),
        b=[f"10.0.0.{n % 7}" for n in range(60)],
        c=rng.integers(32768, 61000, 60),
        d="10.1.1.1",
        e=["tcp", "udp", "udp"] * 20,
    )
    found = {"source": "b", "destination": "d", "source_port": "c", "protocol": "e", "start": "a"}
    assert labelled(flows).fields.columns == found


def test_the_analyst_sets_corrects_and_clears_fields():
    flows = numbers(["dur", "spent", "up", "sbytes", "pt", "dport"]).assign(text="x")

    def read(**fields):
        options = TableOptions().updated(fields={"bytes_back": "up"}).updated(fields=fields)
        return labelled(flows, fields=options.fields)

    data = read(payload_out="UP", duration="spent:ms", source_port="pt", destination_port=None)
    expected = {
        "source_port": "pt",
        "duration": "spent",
        "payload_out": "up",
        "bytes_out": "sbytes",
    }
    assert (data.fields.columns, data.fields.duration_unit) == (expected, "ms")
    assert context_of(data) == {"pt"}
    for fields, cause in [
        ({"payload": "up"}, 'Did you mean "payload_out"'),
        ({"packets": "text"}, "does not hold numbers"),
        ({"start": "up"}, "does not hold times"),
        ({"service": "label"}, "both the label and a flow field"),
        ({"packets": "pt", "bytes": "pt"}, "cannot be two flow fields"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(**fields)


def test_ugr16_has_no_header_and_its_background_is_benign(tmp_path):
    row = "2016-03-18 10:52:0{},0.4,10.2.3.4,10.9.8.7,4100{},80,TCP,.AP.SF,0,0,6,700,{}\n"
    text = "".join(row.format(n, n, "background" if n else "scan11") for n in range(4))
    data = opened(save(tmp_path, "week.csv", text))
    assert (data.label, data.benign, data.fields.get("bytes_out")) == ("label", "background", "byt")
    assert context_of(data) == {"te", "sa", "da", "sp"}
    assert opened(tmp_path / "week.csv", label="column 13").label == "label"


def test_kyoto_has_no_header_and_no_dates_and_calls_benign_1(tmp_path):
    row = "0.5 smtp 70 90 2 1.00 0.00 0.00 3 9 0.00 0.00 0.00 SF 0 0 0 {} fd01::a 4100 fd01::b 25 "
    text = "".join(f"{row.format(label)}09:30:00 tcp\n" for label in (-1, 1, -2))
    data = opened(save(tmp_path, "day.txt", text.replace(" ", "\t")))
    assert (data.label, data.benign_classes, start_times(data).dated) == ("label", ("1",), False)
    assert {"ids_detection", "ashula_detection", "source_port_number"} < context_of(data)
