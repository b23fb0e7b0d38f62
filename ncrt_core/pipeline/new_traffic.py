"""Scoring a table against a reviewed one."""

import numpy as np

from ncrt_core.arrays import (
    UNLABELLED,
    BoolVector,
    FloatMatrix,
    FloatVector,
    IntVector,
    normalise,
    one_hot,
)
from ncrt_core.features.neighbours import rough_index
from ncrt_core.methods.base import Scores, normalised_entropy, support
from ncrt_core.methods.noise_model import NoiseModel, expected_counts
from ncrt_core.pipeline.feedback import apply_nearby_decisions
from ncrt_core.pipeline.reference import Reference
from ncrt_core.schema.duplicates import unique_rows

ROUNDS = 15
COUNTED = 100_000  # rows from which the noise is estimated
PRIOR_ROWS, PRIOR_RATE = 20, 0.05  # what is assumed of each class's labels before any is seen
UNTESTED_LABEL = 0.6  # the probability of a label on which the reference has nothing to say
# Both are quantiles of the distance from a reviewed row to its nearest.
FAMILIAR, FAMILIAR_BENIGN = 0.99, 0.7


def score_new_traffic(
    scores: Scores,
    reference: Reference,
    rows: FloatMatrix,
    given: IntVector,
    training: BoolVector,
    seed: int,
) -> tuple[Scores, NoiseModel, BoolVector]:
    """From `scores` that saw no label of the new rows, to those that weigh their labels too.

    Also which rows are unlike any in the reference. Those are hard, and keep their label. So are
    the rows of a class that the reference lacks: either may be a new attack.
    """
    known = reference.rows, reference.given, reference.decided, reference.examples
    everyone = np.ones_like(reference.certain)
    prior = apply_nearby_decisions(scores, *known, everyone, seed, new_rows=rows).probabilities
    lookalike, benign = prior.argmax(axis=1), reference.benign
    turns_benign = np.isin(lookalike, benign) & ~np.isin(given, benign)
    unlike = find_unlike(reference.rows, np.isin(reference.decided, benign), rows, turns_benign)
    labelled = given != UNLABELLED
    foreign = unlike | (labelled & ~np.isin(given, reference.decided))
    counted = np.flatnonzero(labelled & training & ~foreign)
    counted = counted[:: 1 + len(counted) // COUNTED]
    noise = _estimate_noise(prior[counted], given[counted])
    probabilities = normalise(prior * noise.likelihood(given))
    own = normalise(one_hot(given[foreign], prior.shape[1]))
    probabilities[foreign] = UNTESTED_LABEL * own + (1 - UNTESTED_LABEL) * prior[foreign]
    entropy = np.where(foreign, 1, normalised_entropy(prior))
    return (
        Scores(entropy, support(prior, given) * ~foreign, probabilities, lookalike),
        noise,
        unlike,
    )


def _estimate_noise(prior: FloatMatrix, given: IntVector) -> NoiseModel:
    """By EM, since reviewed labels say nothing of how often new ones err."""
    classes = prior.shape[1]
    noise = assumed = NoiseModel((1 - PRIOR_RATE) * np.eye(classes) + PRIOR_RATE / classes)
    for _ in range(ROUNDS):
        counts = expected_counts(normalise(prior * noise.likelihood(given)), given)
        noise = NoiseModel.from_counts(counts + PRIOR_ROWS * assumed.matrix)
    return noise


def find_unlike(
    reference: FloatMatrix, is_benign: BoolVector, rows: FloatMatrix, turns_benign: BoolVector
) -> BoolVector:
    """Calling an unknown attack benign is the costliest error, so more is asked of such a row.

    An attack's flows resemble each other more than they do any reviewed row. Familiar traffic
    has about as near a neighbour in the reviewed table as in the new one.
    """
    distinct = unique_rows(reference).first
    index = rough_index(reference[distinct], 1, seed=0)
    spacing = index.among_themselves().distance
    distance = index.nearest_to(rows).distance[:, 0]
    unlike = distance > _quantile(spacing, FAMILIAR)

    margin = _quantile(spacing[is_benign[distinct]], FAMILIAR_BENIGN)
    far = np.flatnonzero(turns_benign & (distance > margin))
    if len(far) > 1:
        to_each_other = rough_index(rows[far], 1, seed=0).among_themselves().distance[:, 0]
        unlike[far] |= distance[far] - to_each_other > margin
    return unlike


def _quantile(distances: FloatVector, share: float) -> float:
    return float(np.quantile(distances, share)) if distances.size else 0.0
