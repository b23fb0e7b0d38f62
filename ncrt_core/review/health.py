"""How bad a table's labels are, class by class, and whether that estimate can be trusted."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.overlap import Overlap, training_overlaps
from ncrt_core.pipeline.result import Findings
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.wording import listed

FEW_ROWS = 500
FEW_IN_CLASS = 30
NEAR_LIMIT = 0.25  # by how much a label must be likelier on its own class than on any other
MUCH_OVERLAP = 0.15  # of the rows


@dataclass(frozen=True, eq=False)
class Health:
    wrong: float  # the estimated share of labels
    classes: pd.DataFrame  # class, rows, wrong (a share), distinct, conflicting
    transition: FloatMatrix  # P(given label | true class), true classes running down
    doubts: list[str]  # why the estimate may be off
    overlaps: list[Overlap]


@lru_cache(maxsize=2)
def conflicting(findings: Findings) -> BoolVector:
    """Labelled rows that have an identical twin with another label."""
    known = findings.given != UNLABELLED
    labels = pd.Series(findings.given).where(known).groupby(findings.twin)
    return known & (labels.transform("min") != labels.transform("max")).to_numpy()


@lru_cache(maxsize=2)
def assess(findings: Findings, data: LabelledTable) -> Health:
    """Of the rows that are not held out."""
    known = (findings.given != UNLABELLED) & ~data.held_out
    rows = pd.DataFrame(
        {
            "class": findings.given,
            "suspicion": findings.evidence.suspicion,
            "twin": findings.twin,
            "conflicting": conflicting(findings),
        }
    )[known]
    classes = rows.groupby("class").agg(
        rows=("twin", "size"),
        wrong=("suspicion", "mean"),
        distinct=("twin", "nunique"),
        conflicting=("conflicting", "sum"),
    )
    classes = classes.rename(index=dict(enumerate(findings.classes))).reset_index()
    classes = classes.sort_values("rows", ascending=False, kind="stable")
    transition = findings.joint / findings.joint.sum(axis=1, keepdims=True).clip(1e-9)
    doubts = _doubts(findings, known, classes, transition)
    overlaps = training_overlaps(findings, data)
    return Health(float(rows["suspicion"].mean()), classes, transition, doubts, overlaps)


def _doubts(
    findings: Findings, known: BoolVector, classes: pd.DataFrame, transition: FloatMatrix
) -> list[str]:
    doubts = []
    small = classes["class"][classes["rows"] < FEW_IN_CLASS].tolist()
    if classes["rows"].sum() < FEW_ROWS:
        doubts.append(f"There are fewer than {FEW_ROWS} labelled rows: too few for an estimate.")
    elif small:
        doubts.append(f"Too few rows (under {FEW_IN_CLASS}) to judge {listed(small)}.")
    large = np.flatnonzero(findings.joint.sum(axis=1) >= FEW_IN_CLASS)
    among = transition[np.ix_(large, large)]
    rivals = (among - np.diag(np.diag(among))).max(axis=0, initial=0)
    if close := [findings.classes[c] for c in large[np.diag(among) - rivals < NEAR_LIMIT]]:
        doubts.append(
            f"The noise in {listed(close)} is near the limit at which labels say nothing, so "
            "right and wrong may be confused."
        )
    hard = (findings.status(findings.suggested) == Status.HARD)[known].sum() / max(known.sum(), 1)
    if hard > MUCH_OVERLAP:
        doubts.append(
            f"{hard:.0%} of the rows lie where classes overlap. There, a wrong label cannot be "
            "told from an unusual right one."
        )
    return doubts


@dataclass(frozen=True, eq=False)
class Tangle:
    """Hard rows that are identical to one another and keep carrying the same mix of labels."""

    labels: tuple[str, ...]
    sets: int
    rows: IntVector


def find_tangles(findings: Findings, status: IntVector) -> list[Tangle]:
    """The largest comes first."""
    mixed = np.flatnonzero(conflicting(findings))
    twin = findings.twin[mixed]
    sets, own_set = np.unique(twin, return_inverse=True)
    carried = np.zeros((len(sets), len(findings.classes)), dtype=bool)
    carried[own_set, findings.given[mixed]] = True
    mixes, mix_of_set = np.unique(carried, axis=0, return_inverse=True)
    mix = mix_of_set[own_set]
    hard = status[mixed] == Status.HARD
    tangles = []
    for code, places in pd.Series(mixed[hard]).groupby(mix[hard]):
        rows = places.to_numpy()
        labels = tuple(findings.classes[c] for c in np.flatnonzero(mixes[code]))
        tangles.append(Tangle(labels, len(np.unique(findings.twin[rows])), rows))
    return sorted(tangles, key=lambda tangle: -len(tangle.rows))


def looks_like(findings: Findings, status: IntVector) -> pd.DataFrame:
    """Doubted rows by given class (down) and lookalike (across), the fullest lines first."""
    doubted = (status != Status.CLEAN) & (findings.evidence.lookalike != findings.given)
    size = len(findings.classes)
    pairs = findings.given[doubted] % (size + 1) * size + findings.evidence.lookalike[doubted]
    counts = np.bincount(pairs, minlength=(size + 1) * size).reshape(size + 1, size)
    down, across = (
        np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        for totals in (counts.sum(axis=1), counts.sum(axis=0))
    )
    names = np.array([*findings.classes, NO_LABEL], dtype=object)
    return pd.DataFrame(counts[np.ix_(down, across)], names[down], names[across])
