"""An attack that goes on under a benign label, before its window opens or after it closes."""

from collections.abc import Iterator

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.findings.episodes import episodes, pause_of
from ncrt_core.findings.finding import Finding, Scope
from ncrt_core.findings.rule_fitting import few_values
from ncrt_core.findings.sample import FEWEST_IN_CLASS, FEWEST_ROWS, Candidate, Sample
from ncrt_core.findings.strength import Weighing
from ncrt_core.schema.filters import Filter
from ncrt_core.wording import listed

KIND = "window-edge"
MOST_HOSTS = 12
EXCLUSIVE = 0.8  # of the flows on the attack's path have its label, inside the window
SAME_RATE = 5.0


def find(sample: Sample) -> Iterator[Candidate]:
    flows, seconds = sample.flows, sample.flows.seconds
    for label, rows in sample.attacks():
        rows = rows[np.isfinite(seconds[rows]) & ~flows.is_housekeeping[rows]]
        if len(rows) < FEWEST_IN_CLASS:
            continue
        ends = flows.columns("source", "destination", "destination_port")
        path = tuple(
            filter(None, (few_values(sample.data, name, rows, MOST_HOSTS) for name in ends))
        )
        if not path:
            continue
        on_path = (
            flows.passing(path) & sample.is_benign & sample.is_suspect & ~flows.is_housekeeping
        )
        outside, pause = [], pause_of(seconds[rows])
        for run in episodes(np.union1d(rows, np.flatnonzero(on_path)), seconds, pause):
            inside = np.flatnonzero(sample.label[run] == label)
            if len(inside) and len(inside) >= EXCLUSIVE * (np.ptp(inside) + 1):
                outside += [
                    (run[: inside[0]], run[inside], "before"),
                    (run[inside[-1] + 1 :], run[inside], "after"),
                ]
        outside = [part for part in outside if len(part[0]) >= FEWEST_ROWS]
        if outside:
            yield Candidate(_finding(sample, label, path, outside))


def _finding(
    sample: Sample,
    label: int,
    path: tuple[Filter, ...],
    parts: list[tuple[IntVector, IntVector, str]],
) -> Finding:
    flows, name, seconds = sample.flows, sample.names[label], sample.flows.seconds
    rows = np.concatenate([outside for outside, _, _ in parts])
    outside, inside, side = max(parts, key=lambda part: len(part[0]))
    likeness = sample.resemblance.of(rows).shares
    alike, ordinary = likeness[label], likeness[sample.benign_labels].sum()
    rates = [len(part) / max(float(np.ptp(seconds[part])), 1) for part in (outside, inside)]
    conditions = listed([condition.words for condition in path])
    weighing = Weighing(0.7)
    weighing.add(
        True,
        2,
        f"Inside the window, nearly all flows where {conditions} are {name}.",
    )
    weighing.add(
        max(rates) <= SAME_RATE * min(rates),
        2,
        "They come at much the same rate, with no pause at the edge.",
    )
    weighing.add(alike > 0.5, 6, f"{alike:.0%} look like {name}.")
    weighing.add(ordinary > 0.5, 0.1, f"{ordinary:.0%} look like other benign flows.")
    edge = flows.time_words(seconds[inside[0] if side == "before" else inside[-1]])
    event = "starts" if side == "before" else "ends"
    return Finding(
        kind=KIND,
        about=(name,),
        claim=f"took the path of {name} just {side} its label {event}, at {edge}",
        strength=weighing.strength,
        evidence=weighing.evidence,
        advice=f"The window seems too narrow, or its clock off. Relabel them as {name}.",
        new_label=name,
        true_label=name,
        scopes=tuple(
            Scope(sample.labels_of(own), (*path, *flows.around(own))) for own, _, _ in parts
        ),
        columns=flows.columns("destination_port", flows.size_field),
    )
