"""Rows of an attack that is named after one service, which went to another."""

from collections.abc import Iterator

import numpy as np

from ncrt_core.findings.finding import Finding, Scope
from ncrt_core.findings.probes import is_spread
from ncrt_core.findings.sample import FEWEST_IN_CLASS, Candidate, Sample
from ncrt_core.findings.services import NAMED_SERVICES, services_named
from ncrt_core.findings.strength import Weighing
from ncrt_core.findings.unlisted import LOOKS_ALIKE

KIND = "wrong-service"


def find(sample: Sample) -> Iterator[Candidate]:
    flows = sample.flows
    for label, rows in sample.attacks():
        own = sample.names[label]
        named = services_named(own)
        if not named or is_spread(flows, rows):
            continue
        for service, (_, ports) in NAMED_SERVICES.items():
            others = rows[np.isin(flows.port[rows], ports)]
            if service in named or len(others) < FEWEST_IN_CLASS:
                continue
            rival, alike = sample.resemblance.of(others).best(np.arange(len(sample.names)) != label)
            name = sample.names[rival] if alike >= LOOKS_ALIKE else ""
            weighing = Weighing(1.0)
            weighing.add(True, 2, f"The label speaks of {named[0]}.")
            weighing.add(name, 3, f"{alike:.0%} look like {name}.")
            yield Candidate(
                Finding(
                    kind=KIND,
                    about=(own, service),
                    claim=f"went to {service}'s {flows.port_words(others)}, and not to {named[0]}",
                    strength=weighing.strength,
                    evidence=weighing.evidence,
                    advice=f"Relabel them as {name}."
                    if name
                    else "They may be another attack: give them a new label.",
                    new_label=name,
                    true_label=name,
                    scopes=(Scope((own,), (flows.like("destination_port", others),)),),
                    columns=flows.columns("destination_port"),
                )
            )
