"""The region of the table in which each class is most typical."""

import numpy as np
from scipy.stats import binom

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntVector

CHANCE = 1e-3  # a count less likely than this is taken to have a cause
LEAD = 1.15  # in its own territory a label is at least this much commoner than in another's
# A territory starts from one of these shares of its label's votes, whichever stands out more. Most
# of a label's rows may be noise, or its own class may have lost most of its labels.
SEED_SHARES = np.array([0.2, 0.5])
SEED_VOTES = 10
ROUNDS = 3


def find_homes(around: FloatMatrix, votes: FloatMatrix) -> IntVector:
    """Whose territory each bundle lies in. That needs no majority: most labels may be lost."""
    tallies: dict[int, FloatVector] = {}
    for label in np.flatnonzero(votes.any(axis=0)).tolist():
        ranked = votes[np.argsort(-around[:, label], kind="stable")]
        wanted = (SEED_SHARES * votes[:, label].sum()).clip(SEED_VOTES)
        seeds = np.stack([ranked[:end].sum(axis=0) for end in rows_holding(ranked, wanted)])
        sizes, usual = seeds.sum(axis=1), votes[:, label].sum() / votes.sum()
        tallies[label] = seeds[((seeds[:, label] - usual * sizes) / np.sqrt(sizes)).argmax()]
    for _ in range(ROUNDS):
        owners = distinct_owners(tallies)
        profiles = np.stack([tallies[owner] / tallies[owner].sum() for owner in owners])
        home = owners[(around @ np.log(profiles + 0.01).T).argmax(axis=1)]
        tallies = {owner: votes[home == owner].sum(axis=0) for owner in np.unique(home)}
    return home


def distinct_owners(tallies: dict[int, FloatVector]) -> IntVector:
    """A class with no place of its own gets none, or it would claim part of another's as noise."""
    owners: list[int] = []
    for label in sorted(
        tallies, key=lambda c: -tallies[c][c] / (tallies[c].sum() + SEED_VOTES / 2)
    ):
        rival = max((least_share(tallies[owner], label) for owner in owners), default=0)
        expected = min(LEAD * rival, 1)
        if not owners or too_many(tallies[label][label], tallies[label].sum(), expected):
            owners.append(label)
    return np.array(owners)


def least_share(tally: FloatVector, label: int) -> float:
    """Less its standard error, twice: the highest of several shares is high by chance."""
    share = (tally[label] + 0.5) / (tally.sum() + 1)
    return max(share - 2 * np.sqrt(share * (1 - share) / tally.sum()), CHANCE)


def rows_holding(votes: FloatMatrix, wanted: FloatVector) -> IntVector:
    """How many of the first rows it takes to gather the wanted votes."""
    return votes.sum(axis=1).cumsum().searchsorted(wanted) + 1


def too_many(hits: FloatVector, trials: FloatVector, rate: FloatVector | float) -> BoolVector:
    return binom.sf(np.round(hits) - 1, np.round(trials), rate) < CHANCE
