"""Many machine-like benign flows to one service, such as a botnet's calls to its server."""

from collections.abc import Iterator

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.findings.episodes import bursts
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.sample import Candidate, Sample, split_by
from ncrt_core.findings.services import FIRST_UNPRIVILEGED_PORT, WEB_PORTS
from ncrt_core.findings.strength import Weighing
from ncrt_core.findings.unlisted import unlisted_finding, weigh_tool_use

KIND = "burst"
FEWEST_FLOWS = 20
SERVICES, MOST_BURSTS = 40, 6
MAIN_HOST = 0.25  # of an attack's flows
OUTSIZE = 4  # times the fifth largest burst


def find(sample: Sample) -> Iterator[Candidate]:
    flows = sample.flows
    benign = np.flatnonzero(sample.is_benign & sample.is_suspect & ~flows.is_housekeeping)
    if flows.has("source", "destination"):
        benign = benign[flows.source[benign] != flows.destination[benign]]
    # By the server and not the pair, so that one botnet is one finding.
    services = split_by(benign[flows.port[benign] > 0], flows.destination, flows.port)[:SERVICES]
    blocks = sorted(
        (b for rows in services for b in bursts(rows, flows.seconds)), key=len, reverse=True
    )
    usual = len(blocks[4]) if len(blocks) > 4 else np.inf
    for rows in blocks[:MOST_BURSTS]:
        if len(rows) >= FEWEST_FLOWS:
            yield Candidate(_finding(sample, rows, len(rows) >= OUTSIZE * usual))


def _finding(sample: Sample, rows: IntVector, is_outsize: bool) -> Finding:
    flows, port, weighing = sample.flows, sample.flows.port[rows[0]], Weighing(0.03)
    has_hosts = flows.has("source", "destination")
    name = weigh_tool_use(sample, rows, weighing)
    own = len(rows) / (sample.is_benign & (flows.port == port)).sum()
    is_odd = port not in WEB_PORTS and own > 0.75 and (has_hosts or port >= FIRST_UNPRIVILEGED_PORT)
    weighing.add(is_odd, 3, f"Next to no other benign flow goes to {flows.port_words(rows)}.")
    weighing.add(is_outsize and has_hosts, 2, "Hardly any other server gets so many benign flows.")
    server = flows.host_words(flows.destination[rows])
    ends = (end == flows.destination[rows[0]] for end in (flows.source, flows.destination))
    at_an_end = np.logical_or(*ends)
    involved = any(at_an_end[attack].mean() > MAIN_HOST for _, attack in sample.attacks())
    weighing.add(has_hosts and involved, 2, f"{server} is at one end of a labelled attack.")
    where = tuple(flows.like(m, rows) for m in ("destination", "destination_port") if flows.has(m))
    hosts = f"from {flows.host_words(flows.source[rows])} to {server} on" if has_hosts else "to"
    return unlisted_finding(
        sample,
        rows,
        where,
        name,
        weighing,
        kind=KIND,
        about=tuple(condition.words for condition in where),
        claim=f"went {hosts} {flows.port_words(rows)}{flows.period_words(rows)}, "
        "and may be one tool's work",
    )
