"""One class that holds two episodes, of which one is something else."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ncrt_core.arrays import IntVector
from ncrt_core.findings.episodes import episodes, pause_of
from ncrt_core.findings.finding import Finding, Scope
from ncrt_core.findings.sample import FEWEST_IN_CLASS, FEWEST_ROWS, Candidate, Sample
from ncrt_core.findings.strength import Weighing

KIND = "wrong-name"
PAUSES_TRIED = 3
LONG_PAUSE = 3  # times the shortest that ends an episode; a longer one says no more
LIKE_ITS_CLASS = 0.5
LEAST_REST = 0.15  # times the episode: a class is not wrong for being unlike a few of its rows


def find(sample: Sample) -> Iterator[Candidate]:
    seconds = sample.flows.seconds
    for label, rows in sample.attacks():
        # A few stray labels at odd hours would hide the pauses.
        parts = [part for part in episodes(rows, seconds) if len(part) >= FEWEST_ROWS]
        pauses = [seconds[b[0]] - seconds[a[-1]] for a, b in pairwise(parts)]
        found = []
        for cut in np.argsort(pauses)[::-1][:PAUSES_TRIED] + 1:
            sides = np.concatenate(parts[:cut]), np.concatenate(parts[cut:])
            if min(map(len, sides)) >= FEWEST_IN_CLASS:
                both = (_finding(sample, label, *order) for order in (sides, sides[::-1]))
                found.append(list(filter(None, both)))
        if found:
            pair = max(found, key=lambda both: max((f.strength for f in both), default=0))
            # Unless the evidence points at one side, either may be the wrong one.
            yield from map(Candidate, [f for f in pair if f.is_strong] or pair)


def _finding(sample: Sample, label: int, rows: IntVector, rest: IntVector) -> Finding | None:
    flows, seconds, own = sample.flows, sample.flows.seconds, sample.names[label]
    if len(rest) < LEAST_REST * len(rows):
        return None
    likeness = sample.resemblance.of(rows)
    if likeness.shares[label] >= LIKE_ITS_CLASS:
        return None
    others = sample.rows.class_of != sample.rows.class_of[label]
    # Benign traffic is so varied that it is often the nearest. It counts only for a few stragglers.
    others &= sample.attack_labels | (
        len(rows) < len(rest) and likeness.shares[sample.benign_labels].sum() > 0.8
    )
    rival, alike = likeness.best(others)
    joined = [
        other
        for other, theirs in sample.attacks()
        if others[other]
        and _runs_into(sample, rows, theirs)
        and not _runs_into(sample, rest, theirs)
    ]
    if joined and rival not in joined:
        rival = max(joined, key=lambda other: likeness.shares[other])
        alike = likeness.shares[rival]
    name = sample.names[rival] if alike > 0.5 or joined else ""
    weighing = Weighing(0.04)
    pause = max(seconds[rows[0]] - seconds[rest[-1]], seconds[rest[0]] - seconds[rows[-1]])
    lengths = min(pause / pause_of(seconds[sample.rows_of(label)]), LONG_PAUSE)
    weighing.add(
        True, lengths, f"A pause of {pause / 60:,.0f} minutes parts them from the rest of {own}."
    )
    weighing.add(
        len(rows) > len(rest), len(rest) / len(rows), "They are the larger part of their class."
    )
    weighing.add(likeness.shares[label] < 0.1, 2, f"Next to none look like the rest of {own}.")
    # The two halves of one run look alike whichever has the wrong name.
    weighing.add(alike > 0.5 and not joined, 2, f"{alike:.0%} look like {name}.")
    has_hosts = flows.has("source", "destination")
    runs_on = f"They run into {name} with no pause{', between the same hosts' * has_hosts}."
    weighing.add(joined, 25 if has_hosts else 12, runs_on)
    apart = (
        flows.has("destination_port")
        and not np.isin(flows.port[rows], flows.port[rest]).mean() > 0.1
    )
    weighing.add(
        apart and len(np.unique(flows.port[rows])) == 1,
        3,
        f"They go to {flows.port_words(rows)}, and the rest to {flows.port_words(rest)}.",
    )
    return Finding(
        kind=KIND,
        about=(own, name, "earlier" if seconds[rows[0]] < seconds[rest[0]] else "later"),
        claim=f"form an episode of their own{flows.period_words(rows)}, and "
        + (f"seem to be {name}" if name else "are unlike the rest"),
        strength=weighing.strength,
        evidence=weighing.evidence,
        advice=f"Relabel them as {name}."
        if name
        else "One of the two episodes may be another attack. If it is this one, relabel it.",
        new_label=name,
        true_label=name,
        scopes=(Scope((own,), flows.around(rows)),),
    )


def _runs_into(sample: Sample, rows: IntVector, theirs: IntVector) -> bool:
    """The other attack starts as these end, or ends as they start, on the same path."""
    flows, seconds = sample.flows, sample.flows.seconds
    first, last = seconds[rows[0]], seconds[rows[-1]]
    pause = min(pause_of(seconds[rows]), pause_of(seconds[theirs]))
    near = theirs[(seconds[theirs] >= first - pause) & (seconds[theirs] <= last + pause)]
    if not len(near) or ((seconds[near] > first + pause) & (seconds[near] < last - pause)).any():
        return False
    return all(
        np.isin(end[near], end[rows]).mean() > 0.5 for end in (flows.source, flows.destination)
    )
