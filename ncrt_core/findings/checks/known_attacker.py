"""Benign rows from an attacker to its victim: an attack that the schedule leaves out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ncrt_core.arrays import IntVector
from ncrt_core.findings.episodes import bursts
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.flows import NO_HOST
from ncrt_core.findings.sample import FEWEST_IN_CLASS, Candidate, Sample, split_by
from ncrt_core.findings.strength import Weighing
from ncrt_core.findings.unlisted import unlisted_finding, weigh_tool_use

KIND = "known-attacker"
MOST_BLOCKS = 12
FEW_HOSTS = 10
DEDICATED = 0.8  # of a host's flows, housekeeping apart, go to its victims


def find(sample: Sample) -> Iterator[Candidate]:
    flows = sample.flows
    pair = flows.pairs(flows.source, flows.destination)
    working = ~flows.is_housekeeping & (flows.source != NO_HOST) & (flows.destination != NO_HOST)
    attacks = pd.Series(pair[sample.is_attack & working]).value_counts()
    on_path = np.isin(pair, attacks.index[attacks >= FEWEST_IN_CLASS]) & working
    hostile = pd.Series((on_path | sample.is_attack)[working]).groupby(flows.source[working]).mean()
    # A desk that floods one host still has its ordinary day, with many others.
    ordinary = sample.is_benign & working & ~on_path
    visited = pd.Series(flows.destination[ordinary]).groupby(flows.source[ordinary]).nunique()
    dedicated = hostile.index[hostile >= DEDICATED].difference(visited.index[visited > FEW_HOSTS])
    is_dedicated = np.isin(flows.source, dedicated)
    is_attacker = np.isin(flows.source, flows.source[on_path & sample.is_attack])
    suspects = (
        sample.is_benign & sample.is_suspect & (on_path | (is_dedicated & is_attacker & working))
    )
    # A flood to random ports is one block, and not a thousand.
    on_port = pd.Series(suspects).groupby(flows.port).transform("sum").to_numpy()
    port = np.where(on_port >= FEWEST_IN_CLASS, flows.port, np.nan)
    blocks = [
        block
        for rows in split_by(np.flatnonzero(suspects), port, is_dedicated)[:MOST_BLOCKS]
        for block in bursts(rows, flows.seconds)
        if len(block) >= FEWEST_IN_CLASS
    ]
    for rows in sorted(blocks, key=len, reverse=True)[:MOST_BLOCKS]:
        yield Candidate(_finding(sample, rows, bool(is_dedicated[rows[0]])))


def _finding(sample: Sample, rows: IntVector, is_dedicated: bool) -> Finding:
    flows, weighing = sample.flows, Weighing(0.2)
    sources, targets = (flows.host_words(end[rows]) for end in (flows.source, flows.destination))
    weighing.add(
        is_dedicated, 4, f"Nearly every flow from {sources} goes to a victim of a labelled attack."
    )
    name = weigh_tool_use(sample, rows, weighing)
    has_one_port = flows.has("destination_port") and len(np.unique(flows.port[rows])) == 1
    ends = ["source", "destination", *["destination_port"] * has_one_port]
    where = tuple(flows.like(meaning, rows) for meaning in ends)
    role = "an attacker" if len(np.unique(flows.source[rows])) == 1 else "attackers"
    port = f" on {flows.port_words(rows)}" * flows.has("destination_port")
    return unlisted_finding(
        sample,
        rows,
        where,
        name,
        weighing,
        kind=KIND,
        about=tuple(min(map(str, condition.values)) for condition in where[1:]),  # the target
        claim=f"went from {sources}, {role} in other rows, to {targets}{port}"
        f"{flows.period_words(rows)}",
    )
