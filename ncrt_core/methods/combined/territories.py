"""Where each class lives, and how its labels change from the heart of that place outward."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntMatrix, IntVector

CHANCE = 1e-3  # a count less likely than this is taken to have a cause
LEAD = 1.15  # in its own territory a label is at least this much commoner than in another's
SEED_VOTES = 10
# Of a label's votes, tried in turn: under heavy noise, the purest fifth is too few to tell.
SEED_SHARES = 0.2, 1.0
ROUNDS = 3
APART = 0.002  # a territory that mingles less than this meets no other
NEXT_DOOR = 7  # neighbours: as many as a bundle can have twins
LAYERS = np.array([0.3, 0.75])  # where the core and the ring end, in shares of a territory


@dataclass(frozen=True, eq=False)
class Territory:
    """The labels that its rows carry. Rows are ranked without their own, so these are unbiased."""

    owner: int
    size: float  # in votes
    core: FloatVector  # votes for each label among its most typical rows
    ring: FloatVector  # and among the rows around those, short of the border
    mingling: float  # the share of the ring's neighbours that lie in other territories

    @property
    def fading(self) -> tuple[float, float]:
        """How much rarer its own label is in the ring than in the core, and the standard error."""
        votes = np.array([self.core.sum(), self.ring.sum()]) + 1
        kept = (np.array([self.core[self.owner], self.ring[self.owner]]) + 0.5) / votes
        # Doubled, since each label also helps to rank the rows around it.
        fading, error = kept[0] - kept[1], np.sqrt(2 * (kept * (1 - kept) / votes).sum())
        # With no other class nearby to overlap it, a slope has to be beyond doubt.
        return 0 if self.mingling < APART and fading < 3 * error else fading, error

    @property
    def anchors(self) -> FloatVector:
        """The core's votes, and the ring's too where it is no different."""
        fading, error = self.fading
        return self.core + self.ring * (fading < 1.5 * error)


def find_homes(around: FloatMatrix, votes: FloatMatrix) -> IntVector:
    """Whose territory each bundle lies in. That needs no majority: most labels may be lost."""
    for seed_share in SEED_SHARES:
        home = settle_homes(around, votes, seed_share)
        if np.ptp(home):
            break
    return home


def settle_homes(around: FloatMatrix, votes: FloatMatrix, seed_share: float) -> IntVector:
    tallies: dict[int, FloatVector] = {}
    for label in np.flatnonzero(votes.any(axis=0)).tolist():
        ranked = votes[np.argsort(-around[:, label], kind="stable")]
        wanted = max(SEED_VOTES, seed_share * votes[:, label].sum())
        tallies[label] = ranked[: rows_holding(ranked, wanted)].sum(axis=0)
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
        rival = max(((tallies[o][label] + 0.5) / tallies[o].sum() for o in owners), default=0)
        expected = min(LEAD * rival, 1)
        if not owners or too_many(tallies[label][label], tallies[label].sum(), expected):
            owners.append(label)
    return np.array(owners)


def survey(
    home: IntVector, around: FloatMatrix, votes: FloatMatrix, neighbours: IntMatrix
) -> list[Territory]:
    foreign = (home[neighbours[:, :NEXT_DOOR]] != home[:, None]).mean(axis=1)
    territories = []
    for owner in np.unique(home):
        members = np.flatnonzero(home == owner)
        ranked = members[np.argsort(-around[members, owner], kind="stable")]
        core, ring, _ = np.split(ranked, rows_holding(votes[ranked], LAYERS * votes[ranked].sum()))
        mingling = foreign[ring].sum() / max(len(ring), 1)
        territories.append(
            Territory(
                owner,
                votes[members].sum(),
                votes[core].sum(axis=0),
                votes[ring].sum(axis=0),
                mingling,
            )
        )
    return territories


def rows_holding(votes: FloatMatrix, wanted: FloatVector | float) -> IntVector:
    """How many of the first rows it takes to gather the wanted votes."""
    return votes.sum(axis=1).cumsum().searchsorted(wanted) + 1


def too_many(hits: FloatVector, trials: FloatVector, rate: FloatVector | float) -> BoolVector:
    return binom.sf(np.round(hits) - 1, np.round(trials), rate) < CHANCE
