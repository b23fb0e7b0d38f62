"""The evidence that a tool made some benign flows, for the checks that seek unlisted attacks."""

from typing import Any

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.findings.finding import Finding, Scope, Where
from ncrt_core.findings.sample import Sample
from ncrt_core.findings.strength import Weighing

BRIEF, LASTING = 0.15, 0.3  # of the other benign traffic falls in the same period
SAME_SIZE = 0.1  # within this share of the median
MACHINE_LIKE = 0.6  # of the flows have that size
LOOKS_ALIKE, SAME_ATTACK = 0.6, 0.9  # of the flows; related attacks look alike too


def weigh_tool_use(sample: Sample, rows: IntVector, weighing: Weighing) -> str:
    """Adds the facts, and returns the attack that the rows look like, if there is one."""
    share = sample.benign_share_during(rows)
    weighing.add(
        share <= BRIEF,
        3,
        "They come in one burst, while other benign traffic goes on before or after.",
    )
    weighing.add(share > LASTING, 0.3, "They go on for much of the capture, as a heartbeat does.")
    sizes = sample.flows.numbers(sample.flows.size_field)[rows]
    usual = np.median(sizes)
    same = (np.abs(sizes - usual) <= SAME_SIZE * usual).mean()
    weighing.add(
        usual > 0 and same >= MACHINE_LIKE,
        2,
        f"{same:.0%} sent about {usual:,.0f} bytes, as one program would.",
    )
    label, alike = sample.resemblance.of(rows).best(sample.attack_labels)
    weighing.add(alike >= LOOKS_ALIKE, 3, f"{alike:.0%} look like {sample.names[label]}.")
    return sample.names[label] if alike >= SAME_ATTACK else ""


def unlisted_finding(
    sample: Sample, rows: IntVector, where: Where, name: str, weighing: Weighing, **own: Any
) -> Finding:
    """`name` is the attack that they match, if any. `own` holds the kind, claim and identity."""
    flows, name = sample.flows, name or sample.any_attack_label
    return Finding(
        **own,
        strength=weighing.strength,
        evidence=weighing.evidence,
        advice=_advice(name),
        new_label=name,
        true_label=name,
        scopes=(Scope(sample.labels_of(rows), (*where, *flows.around(rows))),),
        columns=flows.columns("destination_port", flows.size_field),
    )


def _advice(name: str) -> str:
    if name:
        return f"Relabel them as {name}, or give this attack a label of its own."
    return "If this is an attack, give it a new label. It is none of the labelled ones."
