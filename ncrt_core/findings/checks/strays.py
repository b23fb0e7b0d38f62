"""Single rows among another class that the scan could not call noisy. Their hosts may bear it out.

A block of wrong labels can hide the even rate by which the scan tells noise from overlap.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatVector, IntVector
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.sample import FEWEST_IN_CLASS, Candidate, Sample, ScannedRows, split_by
from ncrt_core.findings.strength import MOST_STRENGTH

KIND = "strays"
LITTLE_SUPPORT = 0.2
LEAST_AGREEING = 0.5


def find(sample: Sample) -> Iterator[Candidate]:
    scanned, flows = sample.rows, sample.flows
    strays = np.flatnonzero(_are_strays(scanned) & sample.is_suspect)
    if len(strays) < FEWEST_IN_CLASS:
        return
    # Hosts and times are no features, so they are a second witness.
    by_pair, by_server = (
        _label_around(sample.label, hosts, flows.seconds)
        for hosts in (flows.pairs(flows.source, flows.destination), flows.destination)
    )
    around = np.where(by_pair.isna(), by_server.fillna(UNLABELLED), by_pair).astype(int)
    for rows in split_by(strays, scanned.kept_among):
        among = int(scanned.kept_among[rows[0]])
        votes = np.bincount(around[rows] + 1, minlength=len(sample.names) + 1)[1:]
        label = int((votes * (scanned.class_of == among)).argmax())
        share, name = votes[label] / len(rows), sample.names[label]
        if scanned.class_of[label] == among and share >= LEAST_AGREEING:
            finding = Finding(
                kind=KIND,
                about=(name,),
                claim=f"sit one by one among {name}",
                strength=round(float(min(share, MOST_STRENGTH)), 2),
                evidence=(
                    f"Nearly all rows like them are {name}, though that alone could be overlap.",
                    f"For {share:.0%}, their hosts' flows just before and after are {name} too.",
                ),
                advice=f"Relabel them as {name}, or go through them under Rows.",
                new_label=name,
                true_label=name,
            )
            yield Candidate(finding, partial(_among, among))


def _are_strays(rows: ScannedRows) -> BoolVector:
    own = np.append(rows.class_of, UNLABELLED)[rows.label]
    return ~rows.is_noisy & (rows.kept_among != own) & (rows.support < LITTLE_SUPPORT)


def _among(among: int, rows: ScannedRows) -> BoolVector:
    return _are_strays(rows) & (rows.kept_among == among)


def _label_around(labels: IntVector, hosts: IntVector, seconds: FloatVector) -> pd.Series:
    """That of the same hosts' last and next flow: UNLABELLED if they differ, NaN if one is none."""
    order = np.argsort(seconds, kind="stable")
    flows = pd.Series(labels[order], order).groupby(hosts[order])
    before, after = flows.shift(1), flows.shift(-1)
    shared = before.where(before == after, UNLABELLED)
    return shared.where(before.notna() & after.notna()).sort_index()
