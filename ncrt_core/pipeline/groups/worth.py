"""How many labels a look at a cluster is expected to fix."""

import numpy as np

from ncrt_core.arrays import FloatMatrix, FloatVector, IntVector
from ncrt_core.pipeline.groups.microclusters import membership

# Variances are of places, in which the whole table's is about 1.
MIXING = 0.5  # how fast a cluster's purity falls with its variance
USUAL_VARIANCE = 0.23  # a group this tight is neither more nor less likely to be a block
LEAST_VARIANCE = 0.02
UNSEEN_VARIANCE = 0.5  # shared among its rows, as a few rows are tight by chance
TIGHTNESS_POWER = 1.5
DOUBT_POWER = 1.4  # faint doubts, summed over a large group, would promise too much


def moments(places: FloatMatrix, doubt: FloatVector, cell: IntVector) -> FloatMatrix:
    """For each cell: Σ doubt, Σ doubt × |place|² and Σ doubt × place. They add up in a merge."""
    members = membership(cell, doubt)
    lengths = np.einsum("ij,ij->i", places, places)
    return np.c_[members.sum(axis=1), members @ lengths, members @ places].astype(np.float64)


def variance(sums: FloatMatrix) -> FloatVector:
    means = sums[:, 1:] / sums[:, :1]
    return (means[:, 0] - (means[:, 1:] ** 2).sum(axis=1)).clip(0)


def purity(variances: FloatVector) -> FloatVector:
    """The chance that a cluster's rows are alike enough to be decided together."""
    return np.exp(-MIXING * variances)


def expected_fixes(sums: FloatMatrix) -> FloatVector:
    return sums[:, 0] * purity(variance(sums))


def block_chance(doubt: FloatVector, variances: FloatVector, sizes: IntVector) -> FloatVector:
    """`doubt`, given the variance and size of the row's group: one tool's flows lie tight."""
    tightness = USUAL_VARIANCE / (variances + LEAST_VARIANCE + UNSEEN_VARIANCE / sizes)
    raised = doubt**DOUBT_POWER * tightness**TIGHTNESS_POWER
    return raised / (raised + (1 - doubt) ** DOUBT_POWER)
