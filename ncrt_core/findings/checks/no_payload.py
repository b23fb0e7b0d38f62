"""Attack flows that sent nothing: failed attempts, and tails that the exporter cut off."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.findings.finding import ATTEMPTED, Finding, Scope
from ncrt_core.findings.flows import Flows
from ncrt_core.findings.probes import MAIN_TARGETS, is_spread
from ncrt_core.findings.sample import FEWEST_ROWS, Candidate, Sample
from ncrt_core.findings.services import BARE_SEGMENT, services_named
from ncrt_core.findings.strength import Weighing
from ncrt_core.schema.filters import Filter

KIND = "no-payload"
HANDSHAKE = 3  # packets out: SYN, ACK, and one to close
LONGEST_BARE = 7  # packets. In a longer flow, a request could hide among short headers.
SENSOR_BLIND = 0.45  # of benign TCP flows are empty too
MOST_EMPTY = 0.8  # of a class. Beyond that, flows that never connected may be the attack itself.
SAME_SERVICE = 0.8  # of the empty flows go where the attack's other flows do
FAILED, CLOSED = "failed", "closed port"
CLAIMS = {FAILED: "sent no payload", CLOSED: "met a closed port, and sent no payload"}


def empty_flows(flows: Flows) -> list[tuple[Filter, ...]]:
    """Any of these sets of filters picks a TCP flow that sent no payload."""
    if flows.has("payload_out"):
        options = [(flows.among("payload_out", [0]), *flows.tcp)]
        # Zeek leaves both unset for a flow that lasted no time.
        if flows.has("duration") and np.isnan(flows.numbers("payload_out")).any():
            unset = (flows.among(meaning, [""]) for meaning in ("payload_out", "duration"))
            options.append((*unset, *flows.tcp))
        return options
    return [
        (flows.among("packets_out", [n]), flows.at_most("bytes_out", n * BARE_SEGMENT), *flows.tcp)
        for n in range(1, LONGEST_BARE + 1)
    ]


def failure_advice(sample: Sample) -> str:
    if sample.attempted_label == ATTEMPTED:
        return "Mark them as attempted, make them benign, or drop them."
    return "Make them benign, or drop them."


def find(sample: Sample) -> Iterator[Candidate]:
    flows, options = sample.flows, empty_flows(sample.flows)
    passes = [flows.passing(where) for where in options]
    is_empty, is_tcp = np.logical_or.reduce(passes), flows.passing(flows.tcp)
    by_cause: dict[str, list[IntVector]] = defaultdict(list)
    for label, rows in sample.attacks(fewest=1):
        empty, full = rows[is_empty[rows]], rows[~is_empty[rows] & is_tcp[rows]]
        if len(empty) and (cause := _cause(flows, sample.names[label], empty, full)):
            by_cause[cause].append(empty)
    ordinary = is_empty[sample.is_benign & is_tcp]
    for cause, sets in by_cause.items():
        rows = np.concatenate(sets)
        rest = np.flatnonzero(np.isin(sample.label, sample.label[rows]) & ~is_empty)
        weighing = _weigh(sample, cause, sets, rest, ordinary.mean() if len(ordinary) else 0)
        used = [where for where, passed in zip(options, passes, strict=True) if passed[rows].any()]
        yield Candidate(
            Finding(
                kind=KIND,
                about=(cause,),
                claim=CLAIMS[cause]
                + ", while the attack's other flows did" * (cause == FAILED and len(rest) > 0),
                strength=weighing.strength,
                evidence=weighing.evidence,
                advice=failure_advice(sample),
                new_label=sample.attempted_label,
                true_label=sample.benign_label,
                scopes=tuple(Scope(sample.labels_of(rows), where) for where in used),
                columns=flows.columns(flows.size_field, "packets_out", "state"),
            )
        )


def _cause(flows: Flows, label: str, empty: IntVector, full: IntVector) -> str | None:
    """None for a scan or a SYN flood, which send nothing by nature."""
    service = flows.cells(flows.service_field)
    elsewhere = len(full) and service.iloc[empty].isin(service.iloc[full]).mean() < SAME_SERVICE
    if elsewhere or is_spread(flows, empty):
        return None
    opened = ~flows.unanswered[empty] & ~(flows.numbers("packets_out")[empty] < HANDSHAKE)
    if len(empty) <= MOST_EMPTY * (len(empty) + len(full)) or services_named(label):
        return FAILED
    if opened.mean() > 0.5 and len(full):
        return FAILED
    is_refused = (flows.numbers("packets_back")[empty] > 0).mean() > 0.5
    return CLOSED if is_refused and service.iloc[empty].nunique() <= MAIN_TARGETS else None


def _weigh(
    sample: Sample, cause: str, sets: list[IntVector], rest: IntVector, blind: float
) -> Weighing:
    flows, weighing = sample.flows, Weighing(1.0)
    named = [s for rows in sets for s in services_named(sample.names[sample.label[rows[0]]])]
    if cause == CLOSED:
        weighing.add(True, 0.3, "Nearly the whole class is like this, and so is a SYN flood.")
    elif len(rest) >= FEWEST_ROWS:
        usual = np.nanmedian(flows.numbers(flows.size_field)[rest])
        weighing.add(
            True, 6, f"The other flows with these labels sent {usual:,.0f} bytes, as a median."
        )
    elif named:
        weighing.add(
            True, 4, f"The label speaks of {named[0]}, and an attack on that needs payload."
        )
    several = sum(len(rows) >= FEWEST_ROWS for rows in sets) > 1
    weighing.add(
        several and cause == FAILED,
        2,
        "Several attacks have such flows, as when a whole window is labelled.",
    )
    weighing.add(
        blind > SENSOR_BLIND,
        0.02,
        f"{blind:.0%} of benign TCP flows have no payload either, so the sensor may miss it.",
    )
    weighing.add(
        not flows.has("payload_out"),
        0.4,
        "The table counts bytes with headers, so payload is inferred.",
    )
    return weighing
