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
VISIBLE_SHARE, VISIBLE_ROWS = 0.005, 3  # of a class under another's label


@dataclass(frozen=True, eq=False)
class Health:
    confusions: pd.DataFrame  # the scan's transition matrix, among the classes that it mixes up
    doubts: list[str]  # why the estimate may be off


def _known(result: ScanResult) -> BoolVector:
    return (result.given != UNLABELLED) & ~result.data.held_out


def class_health(result: ScanResult, status: IntVector) -> pd.DataFrame:
    """Counts of the rows that are not held out. The class with most wrong labels comes first."""
    known = _known(result)
    given = result.given[known]

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(given, values[known], len(result.classes))

    rows, wrong = total(known), total(result.suspicion)
    counts = {
        "rows": rows,
        "noisy": total(status == Status.NOISY),
        "hard": total(status == Status.HARD),
        "wrong": wrong,
    }
    classes = pd.DataFrame(counts).round().astype(int).assign(share=wrong / rows.clip(1))
    classes.insert(0, "class", result.classes)
    return classes[rows > 0].sort_values(["wrong", "hard", "rows"], ascending=False)


@lru_cache(maxsize=2)
def assess(result: ScanResult) -> Health:
    """Of the rows that are not held out."""
    known = _known(result)
    transition = result.noise.to_frame(result.classes, result.given[known])
    counts = np.bincount(result.given[known], minlength=len(result.classes))
    sizes = pd.Series(counts, result.classes)[transition.index]
    shares = transition.to_numpy() * (1 - np.eye(len(sizes)))
    shows = (shares >= VISIBLE_SHARE) & (shares * sizes.to_numpy()[:, None] >= VISIBLE_ROWS)
    mixed = shows.any(axis=0) | shows.any(axis=1)
    return Health(transition.loc[mixed, mixed], _doubts(result, known, sizes, transition))


def _doubts(
    result: ScanResult, known: BoolVector, sizes: pd.Series, transition: pd.DataFrame
) -> list[str]:
    doubts = []
    if kept := sum(overlap.rows for overlap in result.overlaps):
        rows = counted(kept, "row")
        doubts.append(
            f"It takes as right the {rows} whose classes these columns cannot tell apart."
        )
    small = sizes.index[sizes < FEW_IN_CLASS].tolist()
    if sizes.sum() < FEW_ROWS:
        doubts.append(f"There are fewer than {FEW_ROWS} labelled rows: too few for an estimate.")
    elif small:
        doubts.append(f"Too few rows (under {FEW_IN_CLASS}) to judge {listed(small)}.")
    large = sizes.index[sizes >= FEW_IN_CLASS]
    among = transition.loc[large, large].to_numpy()
    rivals = (among - np.diag(np.diag(among))).max(axis=0, initial=0)
    if close := large[np.diag(among) - rivals < NEAR_LIMIT].tolist():
        doubts.append(
            f"The noise in {listed(close)} is near the limit at which labels say nothing, so "
            "right and wrong may be confused."
        )
    is_hard = (result.status(result.suggested) == Status.HARD) & ~result.flagged
    hard = is_hard[known].sum() / max(known.sum(), 1)
    if hard > MUCH_OVERLAP:
        doubts.append(
            f"{hard:.0%} of the rows lie where classes overlap. There, a wrong label cannot be "
            "told from an unusual right one."
        )
    return doubts


def doubted_by_scores(result: ScanResult, status: IntVector) -> BoolVector:
    """Without the rows that a finding made hard: it says better what is wrong with them."""
    return (status != Status.CLEAN) & ~(result.flagged & (status == Status.HARD))


def looks_like(result: ScanResult, status: IntVector) -> pd.DataFrame:
    """Doubted rows by given class (down) and lookalike (across), the fullest lines first."""
    doubted = doubted_by_scores(result, status) & (result.lookalike != result.given)
    size = len(result.classes)
    pairs = result.given[doubted] % (size + 1) * size + result.lookalike[doubted]
    counts = np.bincount(pairs, minlength=(size + 1) * size).reshape(size + 1, size)
    down, across = (
        np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        for totals in (counts.sum(axis=1), counts.sum(axis=0))
    )
    names = np.array([*result.classes, NO_LABEL], dtype=object)
    return pd.DataFrame(counts[np.ix_(down, across)], names[down], names[across])
