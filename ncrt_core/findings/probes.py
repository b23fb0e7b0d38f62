"""Probes: flows that only ask whether a port is open."""

import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.findings.flows import Flows
from ncrt_core.findings.services import BARE_SEGMENT, PADDING
from ncrt_core.schema.filters import Filter

MOST_PACKETS = 3  # out: a SYN, a second try, and a reset
MAIN_TARGETS = 3
MANY_PORTS = 20
LEAST_SPREAD, SOME_SPREAD = 0.5, 0.1  # of the rows go to other targets than those


def probe_filters(flows: Flows) -> tuple[Filter, ...]:
    each = PADDING if flows.has("payload_out") else BARE_SEGMENT
    # Negated, so that a flow passes where the exporter left the count unset.
    silent = Filter(flows.columns(flows.size_field)[0], min=MOST_PACKETS * each + 1, negate=True)
    brief = [flows.at_most("packets_out", MOST_PACKETS)] if flows.has("packets_out") else []
    return silent, *brief, *flows.tcp


def is_spread(flows: Flows, rows: IntVector) -> bool:
    """Over many ports, or over many hosts that mostly do not answer."""
    targets = [flows.cells(flows.service_field)]
    if flows.unanswered[rows].mean() > 0.5:
        targets.append(flows.cells("destination"))
    return any(_is_spread(cells.iloc[rows].value_counts(normalize=True)) for cells in targets)


def _is_spread(shares: pd.Series) -> bool:
    # A table of services puts most ports under one name, so there the count says more.
    beyond = shares.iloc[MAIN_TARGETS:].sum()
    return bool(
        beyond >= LEAST_SPREAD or (beyond >= SOME_SPREAD and (shares > 0).sum() >= MANY_PORTS)
    )
