"""Ordinary traffic that took an attack's label, since a whole host or period was labelled."""

from collections.abc import Iterator

import msgspec
import numpy as np
import pandas as pd

from ncrt_core.findings.finding import Finding, Scope
from ncrt_core.findings.probes import is_spread
from ncrt_core.findings.sample import FEWEST_ROWS, Candidate, Sample
from ncrt_core.findings.strength import Weighing

KIND = "bystanders"
TARGET = 0.1  # of an attack's flows, for a host to be one of its targets
ALL_TARGETS = 0.25
LOOKS_BENIGN = 0.6


def find(sample: Sample) -> Iterator[Candidate]:
    flows, scopes, sets, alike = sample.flows, [], [], []
    for label, rows in sample.attacks():
        working = rows[~flows.is_housekeeping[rows]]
        shares = pd.Series(flows.destination[working]).value_counts(normalize=True)
        targets = shares[shares >= TARGET]
        on_target = np.isin(flows.destination[rows], targets.index)
        # The victim's replies belong to the attack.
        others = rows[~on_target & ~np.isin(flows.source[rows], targets.index)]
        if targets.sum() < ALL_TARGETS or not len(others) or is_spread(flows, rows[on_target]):
            continue
        ordinary = sample.resemblance.of(others).shares[sample.benign_labels].sum()
        if ordinary >= LOOKS_BENIGN:
            to_them = flows.like("destination", rows[on_target])
            from_them = msgspec.structs.replace(to_them, column=flows.columns("source")[0])
            where = tuple(msgspec.structs.replace(f, negate=True) for f in (to_them, from_them))
            scopes.append(Scope((sample.names[label],), where))
            sets.append(others)
            alike.append(ordinary)
    if sum(map(len, sets)) < FEWEST_ROWS:
        return
    rows = np.concatenate(sets)
    ordinary = np.average(alike, weights=list(map(len, sets)))
    answered = 1 - flows.unanswered[rows].mean()
    familiar = np.isin(flows.destination[rows], flows.destination[sample.is_benign]).mean()
    weighing = Weighing(0.4)
    weighing.add(
        True,
        4 if ordinary > 0.85 else 1.5,
        f"{ordinary:.0%} look like benign flows, and not like the rest of their class.",
    )
    weighing.add(familiar > 0.5, 3, f"{familiar:.0%} go to hosts that benign flows go to.")
    weighing.add(answered < 0.5, 0.2, "Few were answered, so they may be part of a sweep.")
    yield Candidate(
        Finding(
            kind=KIND,
            claim="did not involve the attack's target, and look like ordinary traffic",
            strength=weighing.strength,
            evidence=weighing.evidence,
            advice="Make them benign, or drop them.",
            new_label=sample.benign_label,
            true_label=sample.benign_label,
            scopes=tuple(scopes),
            columns=flows.columns("destination_port"),
        )
    )
