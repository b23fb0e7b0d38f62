"""The columns that analysts recognise traffic by, under the names that flow tools give them."""

import re
from dataclasses import dataclass
from functools import lru_cache

import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import is_numeric
from ncrt_core.io.names import compact
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.times import Times, read_times

# Each is matched whole against a column's name in lower case, less all but letters and digits.
SPELLINGS = {
    "source": r"(ipv[46])?(src|source|client)(ip|addr|address|ipaddr|ipaddress|host)|idorigh|sa",
    "target": r"(ipv[46])?(dst|dest|destination|server)(ip|addr|address|ipaddr|ipaddress|host)"
    r"|idresph|da",
    "port": r"(l4)?(dst|dest|destination|server|ds?)port|idrespp|dp",
    "packets_out": r"total?fwd(packets?|pkts)|origpkts|inpkts|spkts|srcpkts|packetsout",
    "payload_out": r"total?len(gthof)?fwd(packets?|pkts)|origbytes|bytesout",
    "time": r"ts|stime|(flow)?start(time|ms|milliseconds)?|time(stamp|start)?|date(time)?"
    r"|(date)?firstseen",
}


@dataclass(frozen=True, eq=False)
class FlowFields:
    """Column names; None where the table has no such column."""

    source: str | None
    target: str | None
    port: str | None
    packets_out: str | None
    payload_out: str | None
    time: str | None
    times: Times | None  # None too where the time column holds something else


@lru_cache(maxsize=4)
def find_flow_fields(data: LabelledTable) -> FlowFields:
    plain = {name: compact(name) for name in data.table.frame}
    found = {
        meaning: next((name for name in plain if re.fullmatch(pattern, plain[name])), None)
        for meaning, pattern in SPELLINGS.items()
    }
    times = read_times(data.table.frame[found["time"]]) if found["time"] else None
    return FlowFields(**found, times=times)


def context_columns(data: LabelledTable) -> list[str]:
    """Those that stay out of the distance, with the time and the addresses first."""
    fields = find_flow_fields(data)
    others = [column.name for column in data.columns if column.role == "context"]
    leading = [fields.time, fields.source, fields.target, fields.port]
    return list(dict.fromkeys([*filter(None, leading), *others]))


def shown_cells(data: LabelledTable, name: str, rows: IntVector) -> pd.Series:
    """Those rows' cells of a column, with seconds since 1970 shown as a time."""
    fields, column = find_flow_fields(data), data.table.frame[name]
    if name == fields.time and fields.times and is_numeric(column):
        return fields.times.values.iloc[rows].dt.floor("s")
    return column.iloc[rows]
