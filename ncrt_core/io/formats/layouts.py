"""The column names of public datasets whose files have no header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layout:
    name: str
    columns: tuple[str, ...]
    first_row: str  # a pattern for the start of any row, with commas between its cells
    # For some columns, a pattern for the names that people give them in their own headers.
    other_names: Mapping[str, str] = field(default_factory=dict)

    def fits(self, row: Sequence[str]) -> bool:
        is_as_wide = len(row) >= len(self.columns) and not any(row[len(self.columns) :])
        return is_as_wide and bool(re.match(self.first_row, ",".join(row), re.IGNORECASE))


_KDD = """
    duration protocol_type service flag src_bytes dst_bytes land wrong_fragment urgent hot
    num_failed_logins logged_in num_compromised root_shell su_attempted num_root
    num_file_creations num_shells num_access_files num_outbound_cmds is_host_login is_guest_login
    count srv_count serror_rate srv_serror_rate rerror_rate srv_rerror_rate same_srv_rate
    diff_srv_rate srv_diff_host_rate dst_host_count dst_host_srv_count dst_host_same_srv_rate
    dst_host_diff_srv_rate dst_host_same_src_port_rate dst_host_srv_diff_host_rate
    dst_host_serror_rate dst_host_srv_serror_rate dst_host_rerror_rate dst_host_srv_rerror_rate
    label
"""
_UNSW = """
    srcip sport dstip dsport proto state dur sbytes dbytes sttl dttl sloss dloss service Sload
    Dload Spkts Dpkts swin dwin stcpb dtcpb smeansz dmeansz trans_depth res_bdy_len Sjit Djit
    Stime Ltime Sintpkt Dintpkt tcprtt synack ackdat is_sm_ips_ports ct_state_ttl
    ct_flw_http_mthd is_ftp_login ct_ftp_cmd ct_srv_src ct_srv_dst ct_dst_ltm ct_src_ltm
    ct_src_dport_ltm ct_dst_sport_ltm ct_dst_src_ltm attack_cat Label
"""
_KDD_ROW = r"[^,]*,(tcp|udp|icmp),"

LAYOUTS = (
    Layout(
        "NSL-KDD",
        (*_KDD.split(), "difficulty"),
        _KDD_ROW,
        {"difficulty": r"level|score|lastflag|successpred|\D*4[23]"},
    ),
    Layout("KDD'99", tuple(_KDD.split()), _KDD_ROW),
    Layout("UNSW-NB15", tuple(_UNSW.split()), r"(\d+(\.\d+){3},[^,]*,){2}"),
)
