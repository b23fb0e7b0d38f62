"""One flow in words: "10.0.0.5 → 10.0.0.9:80, TCP, 3 packets out, no payload, 5.3 s"."""

import ipaddress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.io.cells import PLACEHOLDERS, as_numbers, is_numeric
from ncrt_core.review.explanations.units import (
    BYTES,
    NUMBER,
    PROTOCOLS,
    SAMPLE,
    Unit,
    column_units,
)
from ncrt_core.schema.filters import start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import cell_text, counted

STATES = {
    # Zeek's, which KDD shares
    "S0": "unanswered",
    "S1": "opened and never closed",
    "S2": "closed by the source only",
    "S3": "closed by the destination only",
    "SF": "completed",
    "REJ": "refused",
    "RSTO": "reset by the source",
    "RSTR": "reset by the destination",
    "RSTOS0": "unanswered, then reset",
    "RSTRH": "reset by the destination, with no SYN seen",
    "SH": "unanswered, then closed",
    "SHR": "closed by the destination, with no SYN seen",
    "OTH": "no handshake seen",
    # Argus's
    "INT": "unanswered",
    "REQ": "requested",
    "ACC": "accepted",
    "CON": "connected",
    "FIN": "completed",
    "CLO": "closed",
    "RST": "reset",
}
TCP_FLAGS = ("FIN", "SYN", "RST", "PSH", "ACK", "URG")  # from the lowest bit up
_PORTLESS = {"ICMP", "ICMPV6", "IGMP", "GRE", "ESP", "OSPF", "ARP"}
_UNSAID = ("start", "end", "source_port", "tcp_flags_out", "tcp_flags_back")

Flow = dict[str, Any]  # by meaning, the cells that are set


@dataclass(frozen=True)
class FlowWords:
    ends: str  # "10.0.0.5 → 10.0.0.9:80"; empty where the table names no host or port
    details: list[str]


def flows_in_words(data: LabelledTable, rows: IntVector) -> list[FlowWords]:
    units, fields = column_units(data), data.fields
    cells = {
        meaning: data.table.frame[name].iloc[rows].tolist()
        for meaning, name in fields.columns.items()
        # A number with no unit was rescaled, and "0.3 packets" would mislead.
        if meaning not in _UNSAID and units.get(name) != NUMBER
    }
    flows = [
        {meaning: column[place] for meaning, column in cells.items() if _is_set(column[place])}
        for place in range(len(rows))
    ]
    if "duration" in cells and fields.tool and fields.tool.name == "Zeek":
        flows = [{"duration": 0} | flow for flow in flows]  # unset where it lasted no time
    clock, packed = units.get(fields.get("duration") or ""), _has_packed_addresses(data)
    return [FlowWords(_ends(flow, packed), _details(flow, clock)) for flow in flows]


def start_words(data: LabelledTable, rows: IntVector) -> list[str]:
    """When each flow began; empty where that is not known."""
    if not (times := start_times(data)):
        return [""] * len(rows)
    layout = "%Y-%m-%d " * times.dated + "%H:%M:%S"
    return times.values.iloc[rows].dt.strftime(layout).fillna("").tolist()


def _is_set(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.strip().lower() not in PLACEHOLDERS
    return bool(np.isfinite(cell)) if isinstance(cell, float) else pd.isna(cell) is not True


@lru_cache(maxsize=4)
def _has_packed_addresses(data: LabelledTable) -> bool:
    """Whether numbers are IPv4 addresses in 32 bits, and not just the hosts numbered from 0."""
    name = data.fields.get("source") or data.fields.get("destination")
    if not name or not is_numeric(column := data.table.frame[name]):
        return False
    return bool((as_numbers(column.iloc[:: 1 + len(column) // SAMPLE]) >= 2**24).mean() > 0.5)


def _host(cell: object, packed: bool) -> str:
    if not isinstance(cell, int | float):
        return str(cell).strip()
    if packed and 0 <= cell < 2**32:
        return str(ipaddress.IPv4Address(int(cell)))
    return f"host {cell_text(cell)}"


def _ends(flow: Flow, packed: bool) -> str:
    source, target = (
        _host(flow[end], packed) if end in flow else "" for end in ("source", "destination")
    )
    port = "" if _protocol(flow).upper() in _PORTLESS else cell_text(flow.get("destination_port"))
    if port and (not target or " " in target):
        target = f"{target} port {port}".strip()
    elif port:
        target = f"[{target}]:{port}" if ":" in target else f"{target}:{port}"
    if source and target:
        return f"{source} → {target}"
    return f"From {source}" if source else f"To {target}" if target else ""


def _protocol(flow: Flow) -> str:
    text = cell_text(flow.get("protocol")).strip()
    if text.isdecimal():
        return PROTOCOLS.get(int(text), f"protocol {text}")
    return text.upper()


def _details(flow: Flow, clock: Unit | None) -> list[str]:
    protocol, service = _protocol(flow), flow.get("service")
    if isinstance(service, str):  # a number means something only to the tool that wrote it
        protocol = f"{protocol} ({service})" if protocol else service
    amounts = {meaning: cell for meaning, cell in flow.items() if isinstance(cell, int | float)}
    lasted = clock.text(amounts["duration"]) if clock and "duration" in amounts else ""
    return list(filter(None, [protocol, _packets(amounts), _size(amounts), lasted, _outcome(flow)]))


def _packets(flow: Flow) -> str:
    out, back = flow.get("packets_out"), flow.get("packets_back")
    if out is None:
        return counted(round(flow["packets"]), "packet") if "packets" in flow else ""
    if not out and not back:
        return "no packets"
    answer = "" if back is None else f" and {round(back):,} back" if back else " and none back"
    return f"{counted(round(out), 'packet')} out{answer}"


def _size(flow: Flow) -> str:
    """Payload where it is known, and otherwise bytes with headers."""
    kind = "payload" if "payload_out" in flow else "bytes"
    sizes = {way: flow[f"{kind}_{way}"] for way in ("out", "back") if f"{kind}_{way}" in flow}
    if not sizes:
        return BYTES.text(flow["bytes"]) if "bytes" in flow else ""
    if not any(sizes.values()):
        return "no payload" if kind == "payload" else ""
    said = [f"{BYTES.text(size)} {way}" for way, size in sizes.items() if size or way == "out"]
    return "payload " * (kind == "payload") + " and ".join(said)


def _outcome(flow: Flow) -> str:
    if state := cell_text(flow.get("state")).strip():
        return f"{STATES[state.upper()]} ({state})" if state.upper() in STATES else f"state {state}"
    flags = flow.get("tcp_flags")
    if isinstance(flags, int | float):
        flags = " ".join(name for bit, name in enumerate(TCP_FLAGS) if int(flags) >> bit & 1)
    return f"flags {flags}" if flags and str(flags).strip(".") else ""
