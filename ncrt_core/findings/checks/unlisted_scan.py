"""A port scan or a sweep of hosts among the benign rows."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.findings.finding import Finding, Scope, Where
from ncrt_core.findings.flows import NO_HOST
from ncrt_core.findings.probes import MANY_PORTS, is_spread, probe_filters
from ncrt_core.findings.rule_fitting import few_values
from ncrt_core.findings.sample import Candidate, Sample, split_by
from ncrt_core.findings.services import FIRST_EPHEMERAL_PORT, FIRST_UNPRIVILEGED_PORT
from ncrt_core.findings.strength import Weighing
from ncrt_core.schema.filters import passing

KIND = "unlisted-scan"
MANY_HOSTS = 50
MOST_SCANNERS, MOST_HOSTS_NAMED, MOST_TOOLS = 10, 40, 3
SURELY_MANY = 100
ONE_SCAN = 0.8  # of the probes are nearest to the same labelled scan
IN_VAIN = 0.8
PORTS, HOSTS = "ports", "hosts"


def find(sample: Sample) -> Iterator[Candidate]:
    flows, brief = sample.flows, probe_filters(sample.flows)
    is_brief = flows.passing(brief)
    is_probe = is_brief & sample.is_benign & sample.is_suspect
    # A port is odd if no benign flow used a service on it. The far end of a cut flow is no probe.
    is_odd = ~np.isin(flows.port, flows.port[sample.is_benign & ~is_brief])
    is_odd &= flows.port < FIRST_EPHEMERAL_PORT
    is_odd &= ~(flows.numbers("source_port") < FIRST_UNPRIVILEGED_PORT)
    scans = (
        _by_source(sample, is_probe, is_odd)
        if flows.has("source", "destination")
        else _by_fingerprint(sample, is_probe, is_odd)
    )
    scanners = [
        label
        for label, rows in sample.attacks()
        if is_brief[rows].mean() > 0.5 and is_spread(flows, rows)
    ]
    merged: dict[tuple[str, str], list[tuple[Where, IntVector]]] = defaultdict(list)
    for about, where in islice(scans, MOST_SCANNERS):
        rows = np.flatnonzero(is_probe & flows.passing(where))
        name, share = _scan_like(sample, rows, scanners)
        # A value that two labelled scans share is no one scanner's mark. Lookalikes part them.
        if share >= ONE_SCAN or flows.has("source", "destination"):
            merged[about, name].append((where, rows))
    for (about, name), parts in merged.items():
        scopes = tuple(Scope(sample.labels_of(own), (*where, *brief)) for where, own in parts)
        rows = np.unique(np.concatenate([own for _, own in parts]))
        yield Candidate(_finding(sample, about, name, rows, scopes))


def _scan_like(sample: Sample, rows: IntVector, scanners: list[int]) -> tuple[str, float]:
    """The labelled scan that most are nearest to, the source's own if it has one."""
    source, labelled = sample.flows.source, np.isin(sample.label, scanners)
    own = labelled & np.isin(source, source[rows])
    if not labelled.any():
        return "", 1.0
    likeness = sample.resemblance.nearest_among(rows, own if own.any() else labelled)
    label, share = likeness.best(sample.attack_labels)
    return sample.names[label], share


def _by_source(
    sample: Sample, is_probe: BoolVector, is_odd: BoolVector
) -> Iterator[tuple[str, Where]]:
    flows = sample.flows
    probes = np.flatnonzero(is_probe & (flows.source != NO_HOST))
    for rows in split_by(probes, flows.source):
        if len(rows) < MANY_PORTS:
            return
        odd = rows[is_odd[rows]]
        if len(np.unique(flows.port[odd])) >= MANY_PORTS:
            few = len(np.unique(flows.destination[odd])) <= MOST_HOSTS_NAMED
            hosts = [flows.like("destination", odd)] * few
            yield PORTS, (flows.like("source", rows), *hosts, *flows.around(odd))
        elif len(np.unique(flows.destination[rows[flows.unanswered[rows]]])) >= MANY_HOSTS:
            yield from ((HOSTS, where) for where in _sweeps(sample, rows))


def _sweeps(sample: Sample, probes: IntVector) -> Iterator[Where]:
    """Of one source: the ports on which it tried many hosts, and nearly always in vain."""
    flows = sample.flows
    sent = sample.is_benign & (flows.source == flows.source[probes[0]])
    for rows in split_by(probes[flows.unanswered[probes]], flows.port)[:MOST_TOOLS]:
        in_vain = len(rows) > IN_VAIN * (sent & (flows.port == flows.port[rows[0]])).sum()
        if in_vain and len(np.unique(flows.destination[rows])) >= MANY_HOSTS:
            yield (
                flows.like("source", rows),
                flows.like("destination_port", rows),
                *flows.around(rows),
            )


def _by_fingerprint(
    sample: Sample, is_probe: BoolVector, is_odd: BoolVector
) -> Iterator[tuple[str, Where]]:
    """Without addresses, a scanner shows by a value that its probes share, such as a window."""
    flows, data, left = sample.flows, sample.data, is_probe.copy()
    for _ in range(MOST_TOOLS):
        odd, scores = np.flatnonzero(left & is_odd), {}
        for name in data.feature_names if len(np.unique(flows.port[odd])) >= MANY_PORTS else ():
            cells = data.table.frame[name].iloc[odd]
            usual = odd[cells.isin(cells.mode()[:1]).to_numpy()]
            ports = len(np.unique(flows.port[usual]))
            if ports >= MANY_PORTS and (mark := few_values(data, name, usual)):
                precision = len(usual) / max((left & passing(data, mark)).sum(), 1)
                if precision > 0.5:
                    scores[mark] = ports * precision
        if not scores:
            return
        best = max(scores, key=scores.__getitem__)
        left &= ~passing(data, best)
        yield PORTS, (best,)


def _finding(
    sample: Sample, about: str, name: str, rows: IntVector, scopes: tuple[Scope, ...]
) -> Finding:
    flows = sample.flows
    ports = len(np.unique(flows.port[rows]))
    share = sample.benign_share_during(rows)
    is_attacker = (
        flows.has("source")
        and np.isin(flows.source[rows], flows.source[sample.is_attack]).mean() > 0.5
    )
    weighing = Weighing(1.5 if about == PORTS else 0.5)
    weighing.add(ports >= SURELY_MANY, 3, "No ordinary client tries so many ports.")
    weighing.add(name, 2, f"The flows labelled {name} do the same.")
    weighing.add(is_attacker, 3, "The same source is an attacker in other rows.")
    weighing.add(share < 0.2, 2, "They come in one short period.")
    claim = f"probed {flows.port_words(rows)}"
    if flows.has("source", "destination"):
        source, targets = (flows.host_words(end[rows]) for end in (flows.source, flows.destination))
        claim = f"came from {source} and {claim} on {targets}"
    name = name or sample.any_attack_label
    return Finding(
        kind=KIND,
        about=(about, name),
        claim=f"{claim}{flows.period_words(rows)}, with next to no payload",
        strength=weighing.strength,
        evidence=weighing.evidence,
        advice=f"Relabel them as {name}, or give this scan a label of its own."
        if name
        else "Give the scan a label, or drop them.",
        new_label=name,
        true_label=name,
        scopes=scopes,
        columns=(*flows.columns("destination_port"), scopes[0].where[0].column),
    )
