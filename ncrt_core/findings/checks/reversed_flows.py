"""Attack flows recorded from the victim's side, which a rule on the attacker's address misses."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.features.encoding import signed_log
from ncrt_core.features.neighbours import nearest
from ncrt_core.findings.episodes import bursts
from ncrt_core.findings.finding import Finding, Scope, Where
from ncrt_core.findings.flows import NO_HOST, Flows
from ncrt_core.findings.probes import is_spread
from ncrt_core.findings.rule_fitting import few_values, narrowing
from ncrt_core.findings.sample import FEWEST_ROWS, Candidate, Sample
from ncrt_core.findings.services import FIRST_EPHEMERAL_PORT, FIRST_UNPRIVILEGED_PORT
from ncrt_core.findings.strength import Weighing
from ncrt_core.schema.filters import Filter

KIND = "reversed"
MOST_TRIED = 5_000
NEARER = 0.5  # swapped, a flow is this much nearer an attack than as it stands
FEWEST_PAIRS = 5  # of columns, for likeness to mean anything without addresses
MOST_CONDITIONS = 3
USUAL = 0.05  # of an attack's flows


def find(sample: Sample) -> Iterator[Candidate]:
    has_hosts = sample.flows.has("source", "destination")
    yield from map(Candidate, _by_hosts(sample) if has_hosts else _by_values(sample))


def _by_hosts(sample: Sample) -> Iterator[Finding]:
    flows, seconds = sample.flows, sample.flows.seconds
    outward, backward = (
        flows.pairs(flows.source, flows.destination),
        flows.pairs(flows.destination, flows.source),
    )
    suspects = (
        sample.is_benign
        & sample.is_suspect
        & (flows.source != flows.destination)
        & (flows.source != NO_HOST)
    )
    suspects = np.flatnonzero(
        suspects & np.isin(backward, outward[sample.is_attack]) & ~flows.is_housekeeping
    )
    source_port = flows.numbers("source_port")
    for label, attack in sample.attacks():
        rows = suspects[np.isin(backward[suspects], outward[attack])]
        if flows.has("source_port", "destination_port"):
            rows = rows[np.isin(source_port[rows], flows.port[attack])]
        wheres, found = [], []
        for burst in bursts(attack, seconds) if len(rows) >= FEWEST_ROWS else ():
            period = flows.around(burst)
            own = rows[flows.passing(period)[rows]]
            if len(own) >= FEWEST_ROWS:
                port = (
                    few_values(sample.data, name, own)
                    if (name := sample.data.fields.get("source_port"))
                    else None
                )
                wheres.append(
                    (
                        flows.like("source", own),
                        flows.like("destination", own),
                        *filter(None, [port]),
                        *period,
                    )
                )
                found.append(own)
        if found:
            rows, weighing = np.concatenate(found), Weighing(0.3)
            victims = flows.host_words(flows.source[rows])
            weighing.add(
                True, 2, f"They go from {victims}, the attack's target, back to the attacker."
            )
            weighing.add(
                flows.has("source_port", "destination_port") and not is_spread(flows, attack),
                2,
                "Their source port is the port that was attacked.",
            )
            weighing.add(flows.has("start"), 10, "They fall inside the attack's window.")
            yield _finding(sample, label, rows, wheres, weighing)


def can_go_by_values(flows: Flows) -> bool:
    return len(_paired_columns(flows)) >= FEWEST_PAIRS and flows.has(
        "destination_port", flows.size_field
    )


def _paired_columns(flows: Flows) -> list[tuple[str, str]]:
    numbers = {column.name for column in flows.data.columns if column.role == "number"}
    return [pair for pair in flows.data.fields.reverses if numbers.issuperset(pair)]


def _by_values(sample: Sample) -> Iterator[Finding]:
    flows, data = sample.flows, sample.data
    tried, match = _match_swapped(sample)
    client_port = Filter(data.fields.columns["destination_port"], min=FIRST_UNPRIVILEGED_PORT)
    to_clients = sample.is_benign & flows.passing([client_port])
    for label in np.unique(match[match != UNLABELLED]):
        seeds = tried[match == label]
        if len(seeds) < FEWEST_ROWS:
            continue
        offers = [few_values(data, name, seeds) for pair in _paired_columns(flows) for name in pair]
        marks = narrowing(
            data, offers, to_clients & ~sample.mask(seeds), len(seeds), MOST_CONDITIONS
        )
        rows = np.flatnonzero(to_clients & flows.passing(marks))
        checked = np.intersect1d(rows, tried)
        share = np.isin(checked, seeds).mean() if len(checked) else 0
        weighing = Weighing(0.3)
        weighing.add(
            True, 2, "They go to a client's port, as a server's side of a connection does."
        )
        swapped = (
            f"{share:.0%} of those tried are nearest to that attack, with out and back swapped."
        )
        weighing.add(True, 8 if share > 0.6 else 1 if share > 0.3 else 0.2, swapped)
        wheres = [
            (client_port, *own) for own in (marks, _mirrored(sample, label, to_clients)) if own
        ]
        if wheres:
            yield _finding(sample, int(label), np.flatnonzero(to_clients), wheres, weighing)


def _match_swapped(sample: Sample) -> tuple[IntVector, IntVector]:
    """Benign flows to clients' ports, and the attack that each is once swapped, or UNLABELLED."""
    flows, pairs = sample.flows, _paired_columns(sample.flows)
    to_clients = sample.is_benign & (flows.port >= FIRST_EPHEMERAL_PORT)
    tried = np.flatnonzero(to_clients & sample.is_suspect & (flows.numbers(flows.size_field) > 0))
    tried = tried[:: 1 + len(tried) // MOST_TRIED]
    examples = sample.resemblance.examples(~to_clients)
    if not len(tried) or not sample.is_attack[examples].any():
        return tried, np.full(len(tried), UNLABELLED)
    points = _paired_values(sample.data.table.frame.iloc[np.concatenate([examples, tried])], pairs)
    known, asked = points[: len(examples)], points[len(examples) :]
    distance, found = nearest(np.roll(asked, len(pairs), axis=1), known, 1, np.float32)
    as_it_stands = nearest(asked, known[sample.is_attack[examples]], 1, np.float32).distance
    match = examples[found[:, 0]]
    fits = (distance < NEARER * as_it_stands)[:, 0] & sample.is_attack[match]
    return tried, np.where(fits, sample.label[match], UNLABELLED)


def _mirrored(sample: Sample, label: int, to_clients: BoolVector) -> Where:
    """A flow cut elsewhere looks different, but what came back is what the attack sends."""
    flows, attack = sample.flows, sample.rows_of(label)
    if not flows.has("payload_out", "payload_back", "packets_out", "packets_back"):
        return ()
    sent = pd.DataFrame(
        {field: flows.numbers(f"{field}_out")[attack] for field in ("payload", "packets")}
    )
    shares = sent.value_counts(normalize=True).reset_index()
    usual = shares[(shares["proportion"] >= USUAL) & (shares["payload"] > 0)]
    if usual.empty:
        return ()
    where = tuple(flows.among(f"{field}_back", usual[field]) for field in sent)
    # Unless ordinary flows get such replies too.
    matches = flows.passing(where) & sample.is_benign
    return where if (matches & to_clients).sum() > 4 * (matches & ~to_clients).sum() else ()


def _paired_values(features: pd.DataFrame, pairs: list[tuple[str, str]]) -> FloatMatrix:
    """The outward columns, then their reverses, each pair on one scale."""
    sides = np.array([[signed_log(features[name]) for name in pair] for pair in pairs])
    sides = np.nan_to_num(sides, posinf=0, neginf=0)
    sides /= sides.std(axis=(1, 2), keepdims=True).clip(1e-6)
    return np.hstack([sides[:, 0].T, sides[:, 1].T])


def _finding(
    sample: Sample, label: int, rows: IntVector, wheres: list[Where], weighing: Weighing
) -> Finding:
    name = sample.names[label]
    return Finding(
        kind=KIND,
        about=(name,),
        claim=f"seem to be {name}, recorded with the victim as the source",
        strength=weighing.strength,
        evidence=weighing.evidence,
        advice=f"Relabel them as {name}, or drop them. Their columns stay reversed.",
        new_label=name,
        true_label=name,
        scopes=tuple(Scope(sample.labels_of(rows), where) for where in wheres),
        columns=sample.flows.columns("destination_port"),
    )
