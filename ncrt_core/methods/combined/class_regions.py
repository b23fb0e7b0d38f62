"""The region of the table in which each class is most typical."""

import numpy as np
from scipy.stats import binom

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntVector

CHANCE = 1e-3  # a count less likely than this is taken to have a cause
LEAD = 1.15  # in its own region a label is at least this much commoner than in another's
# A region starts from one of these shares of its label's votes, whichever stands out more. Most
# of a label's rows may be noise, or its own class may have lost most of its labels.
SEED_SHARES = np.array([0.2, 0.5])
SEED_VOTES = 10
ROUNDS = 3


def assign_regions(around: FloatMatrix, votes: FloatMatrix) -> IntVector:
    """The class whose region each fold lies in. It needs no majority: most labels may be lost."""
    counts: dict[int, FloatVector] = {}
    for label in np.flatnonzero(votes.any(axis=0)).tolist():
        ranked = votes[np.argsort(-around[:, label], kind="stable")]
        wanted = (SEED_SHARES * votes[:, label].sum()).clip(SEED_VOTES)
        seeds = np.stack([ranked[:end].sum(axis=0) for end in rows_holding(ranked, wanted)])
        sizes, usual = seeds.sum(axis=1), votes[:, label].sum() / votes.sum()
        counts[label] = seeds[((seeds[:, label] - usual * sizes) / np.sqrt(sizes)).argmax()]
    for _ in range(ROUNDS):
        owners = distinct_owners(counts)
        profiles = np.stack([counts[owner] / counts[owner].sum() for owner in owners])
        region = owners[(around @ np.log(profiles + 0.01).T).argmax(axis=1)]
        counts = {owner: votes[region == owner].sum(axis=0) for owner in np.unique(region)}
    return region


def distinct_owners(counts: dict[int, FloatVector]) -> IntVector:
    """The labels that get a region. One that is nowhere commoner than chance would give gets none:
    the true labels in its region would be counted as noise."""
    owners: list[int] = []
    for label in sorted(counts, key=lambda c: -counts[c][c] / (counts[c].sum() + SEED_VOTES / 2)):
        rival = max((lower_bound(counts[owner], label) for owner in owners), default=0)
        expected = min(LEAD * rival, 1)
        if not owners or exceeds_chance(counts[label][label], counts[label].sum(), expected):
            owners.append(label)
    return np.array(owners)


def lower_bound(counts: FloatVector, label: int) -> float:
    """Less its standard error, twice: the highest of several shares is high by chance."""
    share = (counts[label] + 0.5) / (counts.sum() + 1)
    return max(share - 2 * np.sqrt(share * (1 - share) / counts.sum()), CHANCE)


def rows_holding(votes: FloatMatrix, wanted: FloatVector) -> IntVector:
    """How many of the first folds it takes to gather the wanted votes."""
    return votes.sum(axis=1).cumsum().searchsorted(wanted) + 1


def exceeds_chance(hits: FloatVector, trials: FloatVector, rate: FloatVector | float) -> BoolVector:
    return binom.sf(np.round(hits) - 1, np.round(trials), rate) < CHANCE
