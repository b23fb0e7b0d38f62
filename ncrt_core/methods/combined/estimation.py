"""The least noise that explains the wrong labels in the hearts of the classes.

Noise reaches a class's most typical rows. Overlap does not, so it is left out of the estimate.
"""

import numpy as np

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector
from ncrt_core.features.propagation import as_shares
from ncrt_core.methods.combined.noise import Noise
from ncrt_core.methods.combined.territories import Territory, find_homes, survey, too_many

LARGE = 0.1  # of the votes: territories that can show a drift
MAX_DRIFT = 0.45  # at a half, a class could not be told from its neighbour
DRIFT_BY_FADING = 6  # a rate that grows steadily outward ends at this many times the clear fading
SLIGHT = 0.2  # of the core's own share of wrong labels: this much fading is not counted
DOMINANT = 3  # times the next label
MIN_KEPT = 0.05


def estimate_noise(around: FloatMatrix, votes: FloatMatrix) -> Noise:
    """`around` holds the label shares around each bundle, its own left out."""
    home = find_homes(around, votes)
    steady = Noise(estimate_matrix(survey(home, around, votes), votes.sum(axis=0)), drift=0)
    # A place whose labels the steady noise does not explain goes back to its majority.
    home = steady.undo(around).argmax(axis=1)
    return Noise(steady.matrix, estimate_drift(survey(home, around, votes)))


def estimate_drift(territories: list[Territory]) -> float:
    """Labels drift only as far as they fade in the steadiest large classes. The rest is overlap."""
    total = sum(place.core.sum() for place in territories)
    large = [place for place in territories if place.core.sum() >= LARGE * total] or territories
    fading, error = np.array([place.fading for place in large]).T
    lost = np.array([1 - place.core[place.owner] / place.core.sum() for place in large])
    weight = error**-2
    while (steep := (weight > 0) & (fading > np.average(fading, weights=weight) + 2 * error)).any():
        weight[steep] = 0
    clear = np.average(fading - SLIGHT * lost, weights=weight) - 2.5 / np.sqrt(weight.sum())
    return float(np.clip(DRIFT_BY_FADING * clear, 0, MAX_DRIFT))


def estimate_matrix(territories: list[Territory], totals: FloatVector) -> FloatMatrix:
    """T. One rate serves the table; a label, or a class, gets its own only on clear evidence."""
    classes = len(totals)
    anchors = np.zeros((classes, classes))
    for place in territories:
        fading, error = place.fading
        anchors[place.owner] = place.core + place.ring * (fading < 1.5 * error)
    if len(territories) == 1 and totals.max() < DOMINANT * np.sort(totals)[-2]:
        anchors[:] = 0  # nothing shows that the columns bear on the labels at all

    label_rates, stands_out = shared_rates(anchors)
    # A label cannot have been given in error more often than it was given; the row's own is out.
    others = (totals - 1).clip(0) / totals.sum()
    matrix = np.tile(np.minimum(label_rates, 2 * others) + others / totals.sum() / 2, (classes, 1))
    for place in territories:
        rates, own = as_shares(anchors)[place.owner], stands_out[place.owner]
        fading, error = place.fading
        if fading + 2 * error < (rates - label_rates)[own].sum() < rates[place.owner]:
            matrix[place.owner, own] = rates[own]
    np.fill_diagonal(matrix, 0)
    np.fill_diagonal(matrix, (1 - matrix.sum(axis=1)).clip(MIN_KEPT))
    return as_shares(matrix + 1e-9)


def shared_rates(anchors: FloatMatrix) -> tuple[FloatVector, BoolVector]:
    """Each label's rate among other classes' anchors, and the cells that lie clearly above it."""
    trials = anchors.sum(axis=1, keepdims=True) * (1 - np.eye(len(anchors)))
    hits = anchors * (trials > 0)
    stands_out = np.stack(
        [above_the_rest(*column) for column in zip(hits.T, trials.T, strict=True)], 1
    )
    hits, trials = (hits * ~stands_out).sum(axis=0), (trials * ~stands_out).sum(axis=0)
    apart = above_the_rest(hits, trials)
    common = hits[~apart].sum() / max(trials[~apart].sum(), 1)
    return np.where(apart, hits / trials.clip(1), common), stands_out


def above_the_rest(hits: FloatVector, trials: FloatVector) -> BoolVector:
    """Peels off the entries whose rate is too high, until the rest could share one."""
    above = np.zeros(len(hits), dtype=bool)
    while True:
        fair_share = trials / max(trials[~above].sum(), 1)
        found = ~above & too_many(hits, hits[~above].sum(), fair_share)
        if not found.any():
            return above
        above |= found
