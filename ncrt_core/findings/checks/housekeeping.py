"""Name look-ups, time and the like, labelled as an attack because the attacker sent them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ncrt_core.findings.finding import Finding, Scope
from ncrt_core.findings.probes import is_spread
from ncrt_core.findings.sample import Candidate, Sample
from ncrt_core.findings.services import HOUSEKEEPING
from ncrt_core.findings.strength import Weighing
from ncrt_core.wording import listed

KIND = "housekeeping"
NEARLY_ALL = 0.9  # of a class: a DNS flood is DNS
NAMED_FROM = 0.02  # of the rows, for a service to be named


def find(sample: Sample) -> Iterator[Candidate]:
    flows, sets = sample.flows, []
    for _, rows in sample.attacks():
        own = rows[flows.is_housekeeping[rows]]
        # A scan reaches these ports too, and is seldom answered.
        scanned = len(own) and flows.unanswered[own].mean() > 0.5 and is_spread(flows, rows)
        if 0 < len(own) < NEARLY_ALL * len(rows) and not scanned:
            sets.append(own)
    if not sets:
        return
    rows = np.concatenate(sets)
    labels = sample.labels_of(rows)
    share = len(rows) / np.isin(sample.label, sample.label[rows]).sum()
    answered = 1 - flows.unanswered[rows].mean()
    ordinary = sample.resemblance.of(rows).shares[sample.benign_labels].sum()
    attacked = flows.destination[sample.is_attack & ~flows.is_housekeeping]
    victims = pd.Series(attacked).value_counts(normalize=True).reindex(flows.destination[rows])
    elsewhere = flows.has("destination") and victims.fillna(0).mean() < NAMED_FROM

    weighing = Weighing(0.3)
    weighing.add(
        share < 0.5, 1.5, f"The other {1 - share:.0%} of those classes' flows go to other services."
    )
    weighing.add(
        answered > 0.8, 2, f"{answered:.0%} were answered, as a real client's requests are."
    )
    weighing.add(ordinary > 0.5, 4, f"{ordinary:.0%} look like benign flows.")
    weighing.add(
        elsewhere,
        4,
        f"They go to {flows.host_words(flows.destination[rows])}, and not to the attacks' victims.",
    )
    weighing.add(
        answered < 0.2 and ordinary < 0.5,
        0.3,
        "Few were answered, and a flood can aim at these services.",
    )
    services = (
        pd.Series(flows.port[rows]).map(HOUSEKEEPING)
        if flows.has("destination_port")
        else flows.cells("service").iloc[rows].astype(str).str.upper()
    ).value_counts(normalize=True)
    named = list(services.index[services >= NAMED_FROM])
    yield Candidate(
        Finding(
            kind=KIND,
            claim=f"carried {listed(named)}, which any host sends by itself",
            strength=weighing.strength,
            evidence=weighing.evidence,
            advice="Make them benign, or drop them.",
            new_label=sample.benign_label,
            true_label=sample.benign_label,
            scopes=(Scope(labels, flows.housekeeping),),
            columns=flows.columns("destination_port", "protocol", "service"),
        )
    )
