"""Attack flows that carried a sliver of what the attack sends: cut-off ends, or a tool's set-up."""

from collections.abc import Iterator

import numpy as np

from ncrt_core.arrays import FloatVector
from ncrt_core.findings.checks.no_payload import failure_advice
from ncrt_core.findings.finding import Finding, Scope
from ncrt_core.findings.probes import is_spread
from ncrt_core.findings.sample import FEWEST_ROWS, Candidate, Sample
from ncrt_core.findings.strength import Weighing

KIND = "fragments"
GAP = 3.0  # times the largest fragment is still less than nearly any whole flow
LEAST_WHOLE = 0.15  # of the flows with payload
STRAYS = 0.02  # of the whole flows may lie in the gap
BRIEF = 0.5  # times the usual duration
NO_REPLY = 0.05  # of the usual reply


def find(sample: Sample) -> Iterator[Candidate]:
    flows = sample.flows
    sent, received = flows.numbers("payload_out"), flows.numbers("payload_back")
    is_tcp, duration, scopes = flows.passing(flows.tcp), flows.numbers("duration"), []
    for label, rows in sample.attacks():
        if is_spread(flows, rows):
            continue
        rows = rows[is_tcp[rows] & (sent[rows] > 0)]
        if (most := _largest_fragment(sent[rows])) is None:
            continue
        small, whole = rows[sent[rows] <= most], rows[sent[rows] > most]
        if np.median(received[small]) > NO_REPLY * np.median(received[whole]):
            continue
        # A slow attack drips a few bytes by design: it lasts, or nothing answers any of it.
        is_long = np.median(duration[small]) > BRIEF * np.median(duration[whole])
        if is_long or not np.median(received[whole]) > 0:
            continue
        size = flows.between("payload_out", 1, most)
        scopes.append(Scope((sample.names[label],), (size, *flows.tcp)))
    if scopes:
        weighing = Weighing(0.25)
        weighing.add(
            True,
            2,
            f"The attack's other flows sent at least {GAP:g} times as much, and had a reply.",
        )
        yield Candidate(
            Finding(
                kind=KIND,
                claim="sent only a sliver of the attack's usual payload, and had next to no reply",
                strength=weighing.strength,
                evidence=weighing.evidence,
                advice=failure_advice(sample),
                new_label=sample.attempted_label,
                true_label=sample.benign_label,
                scopes=tuple(scopes),
                columns=flows.columns("payload_out", "payload_back", "packets_out"),
            )
        )


def _largest_fragment(sizes: FloatVector) -> float | None:
    """The size below the widest gap, if the sizes fall in two heaps."""
    sizes = np.sort(sizes)
    below = np.arange(FEWEST_ROWS, int((1 - LEAST_WHOLE) * len(sizes)))
    below = below[sizes[below] > sizes[below - 1]]
    if not len(below):
        return None
    above = below + (STRAYS * (len(sizes) - below)).astype(int)
    gaps = sizes[above] / sizes[below - 1]
    return float(sizes[below[gaps.argmax()] - 1]) if gaps.max() >= GAP else None
