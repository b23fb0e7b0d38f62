"""Blocks of benign rows that carry an attack's values, though they vouch for each other."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, IntVector
from ncrt_core.findings.finding import Finding
from ncrt_core.findings.sample import FEWEST_IN_CLASS, Candidate, Sample, ScannedRows, split_by
from ncrt_core.findings.strength import Weighing

KIND = "lookalikes"
DOUBTED = 0.7
MOST_GROUPS = 30
BLURRED = 0.15  # of the attacks' rows look like another attack


def find(sample: Sample) -> Iterator[Candidate]:
    rows = sample.rows
    is_asked = sample.is_suspect & (sample.is_benign | ~sample.benign_labels.any())
    doubt = pd.Series(rows.block_doubt[is_asked]).groupby(rows.group[is_asked]).mean()
    is_doubted = is_asked & np.isin(rows.group, doubt.index[doubt >= DOUBTED])
    own_class = np.append(rows.class_of, -1)[sample.label]
    looks_benign = np.isin(rows.kept_among, rows.class_of[sample.benign_labels])
    strays = (rows.kept_among != own_class) & ~looks_benign
    blurred = strays[sample.is_attack].mean() if sample.is_attack.any() else 0

    # An attack's rows that look benign may be benign, and then likeness to them says nothing.
    no_examples = is_doubted | (sample.is_attack & looks_benign)
    blocks: dict[tuple[int, int], list[tuple[IntVector, float]]] = {}
    for members in split_by(np.flatnonzero(is_doubted), rows.group)[:MOST_GROUPS]:
        voted = rows.class_of == pd.Series(rows.rival[members]).mode()[0]
        label, alike = sample.resemblance.of(members, no_examples).best(
            voted & sample.attack_labels
        )
        if alike > 0.5:
            blocks.setdefault((own_class[members[0]], label), []).append((members, alike))
    for (_, label), groups in blocks.items():
        members, name = np.concatenate([own for own, _ in groups]), sample.names[label]
        if len(members) < FEWEST_IN_CLASS:
            continue
        alike = np.average([share for _, share in groups], weights=[len(own) for own, _ in groups])
        weighing = Weighing(0.25)
        weighing.add(
            rows.block_doubt[members].mean() > 0.9,
            3,
            f"Their values are common in {name}, and rare in their own class.",
        )
        weighing.add(
            True,
            3 if alike > 0.85 else 1,
            f"Without each other, {alike:.0%} lie nearest to {name}.",
        )
        weighing.add(
            blurred > BLURRED, 0.1, "This table's classes overlap widely, so likeness says little."
        )
        weighing.add(
            strays[members].mean() > 0.5,
            0.2,
            f"They lie in the midst of {name}, where the scan cannot tell noise from overlap.",
        )
        weighing.add(
            not sample.benign_labels.any(), 0.4, "Either class may be the one that is wrong."
        )
        finding = Finding(
            kind=KIND,
            about=(*sorted(sample.labels_of(members)), name),
            claim=f"form blocks that look like {name}",
            strength=weighing.strength,
            evidence=weighing.evidence,
            advice=f"Relabel them as {name}.",
            new_label=name,
            true_label=name,
        )
        yield Candidate(finding, partial(_in_groups, np.unique(rows.group[members])))


def _in_groups(groups: IntVector, rows: ScannedRows) -> BoolVector:
    return np.isin(rows.group, groups)
