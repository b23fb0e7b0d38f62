"""How bad a table's labels are, class by class, and whether that estimate can be trusted."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector, IntVector
from ncrt_core.methods.triage import Status
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.bulk import NO_LABEL
from ncrt_core.wording import counted, listed

FEW_ROWS = 500
FEW_IN_CLASS = 30
NEAR_LIMIT = 0.25  # by how much a label must be likelier on its own class than on any other
MUCH_OVERLAP = 0.15  # of the rows


@dataclass(frozen=True, eq=False)
class Health:
    wrong: float  # the estimated share of labels
    classes: pd.DataFrame  # class, rows, wrong (a share), distinct, conflicting
    transition: pd.DataFrame  # the scan's own matrix, in the order of `classes`
    doubts: list[str]  # why the estimate may be off


@lru_cache(maxsize=2)
def conflicting(result: ScanResult) -> BoolVector:
    """Labelled rows that have a duplicate with another label."""
    known = result.given != UNLABELLED
    labels = pd.Series(result.given).where(known).groupby(result.unique_row)
    return known & (labels.transform("min") != labels.transform("max")).to_numpy()


@lru_cache(maxsize=2)
def assess(result: ScanResult) -> Health:
    """Of the rows that are not held out."""
    known = (result.given != UNLABELLED) & ~result.data.held_out
    rows = pd.DataFrame(
        {
            "class": result.given,
            "suspicion": result.suspicion,
            "unique_row": result.unique_row,
            "conflicting": conflicting(result),
        }
    )[known]
    classes = rows.groupby("class").agg(
        rows=("unique_row", "size"),
        wrong=("suspicion", "mean"),
        distinct=("unique_row", "nunique"),
        conflicting=("conflicting", "sum"),
    )
    transition = result.noise.to_frame(result.classes, result.given[known])
    classes = classes.rename(index=dict(enumerate(result.classes))).loc[transition.index]
    classes = classes.reset_index(names="class")
    doubts = _doubts(result, known, classes, transition)
    return Health(float(rows["suspicion"].mean()), classes, transition, doubts)


def _doubts(
    result: ScanResult, known: BoolVector, classes: pd.DataFrame, transition: pd.DataFrame
) -> list[str]:
    doubts = []
    if kept := sum(overlap.rows for overlap in result.overlaps):
        rows = counted(kept, "row")
        doubts.append(
            f"It takes as right the {rows} whose classes these columns cannot tell apart."
        )
    small = classes["class"][classes["rows"] < FEW_IN_CLASS].tolist()
    if classes["rows"].sum() < FEW_ROWS:
        doubts.append(f"There are fewer than {FEW_ROWS} labelled rows: too few for an estimate.")
    elif small:
        doubts.append(f"Too few rows (under {FEW_IN_CLASS}) to judge {listed(small)}.")
    large = classes["class"][classes["rows"] >= FEW_IN_CLASS]
    among = transition.loc[large, large].to_numpy()
    rivals = (among - np.diag(np.diag(among))).max(axis=0, initial=0)
    if close := large[np.diag(among) - rivals < NEAR_LIMIT].tolist():
        doubts.append(
            f"The noise in {listed(close)} is near the limit at which labels say nothing, so "
            "right and wrong may be confused."
        )
    hard = (result.status(result.suggested) == Status.HARD)[known].sum() / max(known.sum(), 1)
    if hard > MUCH_OVERLAP:
        doubts.append(
            f"{hard:.0%} of the rows lie where classes overlap. There, a wrong label cannot be "
            "told from an unusual right one."
        )
    return doubts


@dataclass(frozen=True, eq=False)
class ConflictingDuplicates:
    """Hard rows that are identical to one another and keep carrying the same mix of labels."""

    labels: tuple[str, ...]
    sets: int
    rows: IntVector


def find_conflicting_duplicates(
    result: ScanResult, status: IntVector
) -> list[ConflictingDuplicates]:
    """The largest comes first."""
    mixed = np.flatnonzero(conflicting(result))
    unique_row = result.unique_row[mixed]
    sets, own_set = np.unique(unique_row, return_inverse=True)
    carried = np.zeros((len(sets), len(result.classes)), dtype=bool)
    carried[own_set, result.given[mixed]] = True
    mixes, mix_of_set = np.unique(carried, axis=0, return_inverse=True)
    mix = mix_of_set[own_set]
    hard = status[mixed] == Status.HARD
    conflicts = []
    for code, places in pd.Series(mixed[hard]).groupby(mix[hard]):
        rows = places.to_numpy()
        labels = tuple(result.classes[c] for c in np.flatnonzero(mixes[code]))
        conflicts.append(
            ConflictingDuplicates(labels, len(np.unique(result.unique_row[rows])), rows)
        )
    return sorted(conflicts, key=lambda conflict: -len(conflict.rows))


def looks_like(result: ScanResult, status: IntVector) -> pd.DataFrame:
    """Doubted rows by given class (down) and lookalike (across), the fullest lines first."""
    doubted = (status != Status.CLEAN) & (result.lookalike != result.given)
    size = len(result.classes)
    pairs = result.given[doubted] % (size + 1) * size + result.lookalike[doubted]
    counts = np.bincount(pairs, minlength=(size + 1) * size).reshape(size + 1, size)
    down, across = (
        np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        for totals in (counts.sum(axis=1), counts.sum(axis=0))
    )
    names = np.array([*result.classes, NO_LABEL], dtype=object)
    return pd.DataFrame(counts[np.ix_(down, across)], names[down], names[across])
