"""Noise that depends on where a row lies among the others."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin_min

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.schema.duplicates import unique_rows

MAX_COMPARED = 10_000  # rows that stand for the rest, so that cost grows in line with the table
CLUSTERS = 10  # in each attack
MIN_CLUSTER = 20  # rows, on average


def _some(members: IntVector, rng: np.random.Generator) -> IntVector:
    return rng.permutation(members)[:MAX_COMPARED]


def cross_boundaries(
    rows: FloatMatrix,
    truth: IntVector,
    given: IntVector,
    share: float,
    rng: np.random.Generator,
    *,
    gradually: bool,
) -> IntVector:
    """In each class, the `share` of rows nearest another class take it, unless already wrong.

    Or `gradually`: a row's chance falls evenly with its place in that order, to none at the end.
    """
    noisy, labelled = given.copy(), truth != UNLABELLED
    for code in np.unique(truth[labelled]):
        members = rng.permutation(np.flatnonzero((truth == code) & (given == code)))
        others = _some(np.flatnonzero(labelled & (truth != code)), rng)
        if len(members) and len(others):
            # Not our own search: a stored dataset's noise is drawn again, and must round alike.
            nearest, distance = pairwise_distances_argmin_min(rows[members], rows[others])
            order = np.argsort(distance, kind="stable")
            if gradually:
                lots = rng.random(len(order)) / np.linspace(1, 0, len(order), endpoint=False)
                order = order[np.argsort(lots)]
            crossing = order[: round(share * (truth == code).sum())]
            noisy[members[crossing]] = truth[others[nearest[crossing]]]
    return noisy


def _clusters(rows: FloatMatrix, members: IntVector, rng: np.random.Generator) -> list[IntVector]:
    distinct = _some(members[unique_rows(rows[members]).first], rng)
    count = min(CLUSTERS, len(distinct), max(len(members) // MIN_CLUSTER, 1))
    means = KMeans(count, random_state=rng.integers(2**32)).fit(rows[distinct])
    cluster = means.predict(rows[members])
    return [members[cluster == number] for number in range(count)]


def miss_blocks(
    rows: FloatMatrix,
    truth: IntVector,
    given: IntVector,
    share: float,
    benign: Sequence[int],
    rng: np.random.Generator,
) -> IntVector:
    """Whole clusters become benign, until they come as near `share` of the attacks as they can."""
    noisy, attack = given.copy(), ~np.isin(truth, (*benign, UNLABELLED))
    clusters = [
        cluster
        for code in np.unique(truth[attack])
        for cluster in _clusters(rows, np.flatnonzero(truth == code), rng)
    ]
    wanted = share * attack.sum()
    for place in rng.permutation(len(clusters)):
        fresh = (given == truth)[clusters[place]].sum()
        if fresh < 2 * wanted:
            noisy[clusters[place]] = benign[0]
            wanted -= fresh
    return noisy
