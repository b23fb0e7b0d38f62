"""The transition matrix: each kind of labelling error is in it only if a test confirms it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ncrt_core.arrays import FloatMatrix, FloatVector, IntMatrix, IntVector, normalise
from ncrt_core.methods.combined.class_regions import exceeds_chance
from ncrt_core.methods.combined.cores import Cores
from ncrt_core.methods.combined.noise_or_overlap import RATES, bayes_factor
from ncrt_core.methods.noise_model import NoiseModel

# The odds that the test must give, by how usual that kind of error is. Without known answers, one
# cell gives under 10, and two that agree give 25 to 500.
MISSED_ATTACKS, USUAL, UNUSUAL = 1.5, 15, 1000
MOST_MISSED = 0.8  # past this, the attack is likelier to be a small part of some benign traffic
FAINT = 3e-4  # a rate that is as good as none
MIN_KEPT = 0.05


@dataclass(frozen=True, eq=False)
class ErrorKind:
    """Cells of T that would share one rate. The two indexes broadcast against each other."""

    classes: IntVector
    labels: IntVector
    odds_needed: float
    cells_needed: int = 2  # one cell cannot show that a rate is shared


def estimate_noise(cores: Cores, totals: IntVector, benign: tuple[int, ...]) -> NoiseModel:
    """`totals` holds each label's rows in the whole table."""
    steps = np.zeros((len(totals), len(totals)), dtype=int)  # each cell's index into RATES
    # A label with no core may be a class that the columns cannot see, so it is no evidence.
    is_benign = np.isin(np.arange(len(totals)), benign[:1])
    informative = cores.found | is_benign | (cores.corrected + cores.kept > 0)
    evidence = cores.found[:, None] & informative & ~np.eye(len(totals), dtype=bool)
    for kind in _error_kinds(cores, benign, steps):
        classes, labels = (
            index.ravel() for index in np.broadcast_arrays(kind.classes, kind.labels)
        )
        cells = classes[evidence[classes, labels]], labels[evidence[classes, labels]]
        if len(cells[0]) >= kind.cells_needed:
            test = bayes_factor(cores, *cells, steps[cells])
            if test.log_odds > np.log(kind.odds_needed):
                steps[classes, labels] = steps[classes, labels].clip(test.step)
    return NoiseModel(_transition_matrix(RATES[steps], cores.counts.sum(axis=1), totals))


def _error_kinds(cores: Cores, benign: tuple[int, ...], steps: IntMatrix) -> Iterator[ErrorKind]:
    """The widest first. Each is tested on what those before it have left in `steps`."""
    every, owners = np.arange(len(steps)), np.flatnonzero(cores.found)
    counts = cores.counts
    yield ErrorKind(every[:, None], every, USUAL)
    if benign:
        main, attacks = benign[0], np.setdiff1d(every, benign)
        is_one_way = _is_one_way(cores, main, np.intersect1d(attacks, owners), steps[main])
        yield ErrorKind(
            attacks, every[[main]], *((MISSED_ATTACKS, 1) if is_one_way else (USUAL, 2))
        )
        yield ErrorKind(every[[main]], attacks, USUAL)
    for label in owners:
        yield ErrorKind(every, every[[label]], UNUSUAL)
    if len(owners) > 2:
        commonest_stray = (counts - np.diag(np.diag(counts)))[owners].argmax(axis=1)
        yield ErrorKind(owners, commonest_stray, UNUSUAL)
    for owner, label in np.argwhere(cores.corrected > 0):
        yield ErrorKind(every[[owner]], every[[label]], UNUSUAL, cells_needed=1)


def _is_one_way(cores: Cores, benign: int, attacks: IntVector, settled: IntVector) -> bool:
    """Overlap with the attacks would also put their labels in the benign core, beyond any noise."""
    sizes = cores.counts.sum(axis=1)
    both_ways = exceeds_chance(
        cores.counts[benign, attacks], sizes[benign], RATES[settled[attacks]] + FAINT
    )
    credible = cores.counts[attacks, benign] < MOST_MISSED * sizes[attacks]
    return bool(cores.found[benign] and not both_ways.any() and credible.any())


def _transition_matrix(rates: FloatMatrix, sizes: FloatVector, totals: IntVector) -> FloatMatrix:
    np.fill_diagonal(rates, 0)
    # A label cannot be given in error much more often than it is given, the row's own aside.
    others = (totals - 1).clip(0) / totals.sum()
    rates *= (2 * others / (sizes @ rates / sizes.sum()).clip(1e-12)).clip(max=1)
    matrix = rates + others / totals.sum() / 2  # half an error, so that none is impossible
    np.fill_diagonal(matrix, 0)
    np.fill_diagonal(matrix, (1 - matrix.sum(axis=1)).clip(MIN_KEPT))
    return normalise(matrix + 1e-9)
