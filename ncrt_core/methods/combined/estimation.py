"""The least noise that explains the wrong labels in the hearts of the classes.

Noise reaches a class's most typical rows. Overlap does not, so it is left out of the estimate.
"""

import numpy as np

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector, IntMatrix
from ncrt_core.features.propagation import as_shares
from ncrt_core.methods.combined.drift import estimate_drift, large_ones
from ncrt_core.methods.combined.noise import Noise
from ncrt_core.methods.combined.territories import APART, Territory, find_homes, survey, too_many

DOMINANT = 3  # times the next label
CLOSE_RIVAL = 0.7  # a label this near the owner's, in its very core, is a class that overlaps it
TOO_VAGUE = 0.12  # a standard error at which a slope could not be seen
FAINT = 0.01  # a scatter this thin may be a class's own oddities, however far off the others lie
MIN_KEPT = 0.05


def estimate_noise(around: FloatMatrix, votes: FloatMatrix, neighbours: IntMatrix) -> Noise:
    """`around` holds the label shares around each bundle, its own left out."""
    totals = votes.sum(axis=0)
    territories = survey(find_homes(around, votes), around, votes, neighbours)
    if len(territories) == 1 and totals.max() < DOMINANT * np.sort(totals)[-2]:
        # Nothing shows that the columns bear on the labels, so nothing shows an error.
        return Noise(estimate_matrix([], totals)[0], drift=0)
    matrix, special = estimate_matrix(territories, totals)
    # A place whose labels the steady noise does not explain goes back to its majority.
    home = Noise(matrix, drift=0).undo(around).argmax(axis=1)
    ordinary = [p for p in survey(home, around, votes, neighbours) if p.owner not in special]
    if drift := estimate_drift(ordinary, matrix, totals.sum()):
        # A small territory may then be no more than the drifted edge of a large one.
        matrix, _ = estimate_matrix(large_ones(territories, totals.sum()), totals)
    return Noise(matrix, drift)


def estimate_matrix(
    territories: list[Territory], totals: FloatVector
) -> tuple[FloatMatrix, list[int]]:
    """T, and the classes that have rates of their own in it.

    One rate serves the whole table; a label, or a class, gets its own only on clear evidence.
    """
    classes = len(totals)
    anchors = np.zeros((classes, classes))
    for place in territories:
        anchors[place.owner] = place.anchors
    label_rates, stands_out = shared_rates(anchors)
    # A label cannot be given in error much more often than it is given, the row's own aside.
    others = (totals - 1).clip(0) / totals.sum()
    half_an_error = others / totals.sum() / 2
    matrix = np.tile(np.minimum(label_rates, 2 * others) + half_an_error, (classes, 1))

    special = []
    for place in territories:
        rates, raised = place.anchors / place.anchors.sum(), stands_out[place.owner]
        if is_steady(place, (rates - label_rates)[raised]):
            matrix[place.owner, raised] = rates[raised]
            special.append(place.owner)
    np.fill_diagonal(matrix, 0)
    np.fill_diagonal(matrix, (1 - matrix.sum(axis=1)).clip(MIN_KEPT))
    return as_shares(matrix + 1e-9), special


def is_steady(place: Territory, extra_rates: FloatVector) -> bool:
    """Whether a class's extra wrong labels are spread through it evenly, as noise would be."""
    fading, error = place.fading
    kept = place.anchors[place.owner] / place.anchors.sum()
    # Chance could hide a slope in a territory that meets others, and the more so the more it does.
    margin = min(error, FAINT / 2) if place.mingling < APART else error
    slope = max(fading, 0) + margin + min(margin, place.mingling)
    level = error < TOO_VAGUE and max(slope, 2 * margin) < extra_rates.sum() < kept
    return bool(level and extra_rates.max() < CLOSE_RIVAL * kept)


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
