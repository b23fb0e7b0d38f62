"""Scoring a table that a judge has never seen."""

import numpy as np

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector, as_shares, one_hot
from ncrt_core.methods.base import Progress, Scores, normalised_entropy, support
from ncrt_core.pipeline.feedback import pull_of_decisions
from ncrt_core.pipeline.fitted_scan import Judge
from ncrt_core.pipeline.novelty import find_unlike

ROUNDS = 15
COUNTED = 100_000  # rows from which the noise is estimated
PRIOR_ROWS, PRIOR_RATE = 20, 0.05  # what is assumed of each class's labels before any is seen
BENEFIT = 0.6  # the belief in a label on which the reference has nothing to say


def score_new_traffic(
    judge: Judge, rows: FloatMatrix, given: IntVector, training: BoolVector, progress: Progress
) -> tuple[Scores, BoolVector]:
    """Also which rows are unlike any in the reference. Those are hard, and keep their label.

    So are the rows of a class that the reference lacks: either may be a new attack.
    """
    shares = judge.score(rows, np.full(len(rows), UNLABELLED), None, progress).beliefs
    shares = _after_corrections(judge, rows, shares)
    lookalike, benign = shares.argmax(axis=1), judge.benign
    turns_benign = (lookalike == benign) & (given != benign)
    unlike = find_unlike(judge.rows, judge.taught == benign, rows, turns_benign)
    labelled = given != UNLABELLED
    foreign = unlike | (labelled & ~np.isin(given, judge.taught))

    counted = np.flatnonzero(labelled & training & ~foreign)
    counted = counted[:: 1 + len(counted) // COUNTED]
    beliefs = shares.copy()
    beliefs[labelled] *= _transitions(shares[counted], given[counted]).T[given[labelled]]
    beliefs = as_shares(beliefs)
    own = as_shares(one_hot(given[foreign], shares.shape[1]))
    beliefs[foreign] = BENEFIT * own + (1 - BENEFIT) * shares[foreign]
    entropy = np.where(foreign, 1, normalised_entropy(shares))
    return Scores(entropy, support(shares, given) * ~foreign, beliefs, lookalike), unlike


def _after_corrections(judge: Judge, rows: FloatMatrix, shares: FloatMatrix) -> FloatMatrix:
    """Corrections in the reviewed table reach a new row as if it had the label of those near it."""
    decided = judge.certain & (judge.given != UNLABELLED)
    if not (decided & (judge.taught != judge.given)).any():
        return shares
    likeliest, no = shares.argmax(axis=1), np.zeros(len(rows), dtype=bool)
    pull = pull_of_decisions(
        np.concatenate([judge.rows, rows]),
        np.append(judge.given, likeliest),
        np.append(judge.taught, likeliest),
        np.append(decided, no),
        np.append(np.ones_like(decided), no),
        shares.shape[1],
        judge.seed,
    )[len(decided) :]
    return shares * (1 - pull.sum(axis=1, keepdims=True)) + pull


def _transitions(shares: FloatMatrix, given: IntVector) -> FloatMatrix:
    """P(given label | true class), by EM. Reviewed labels say nothing of how often new ones err."""
    classes = shares.shape[1]
    prior = (1 - PRIOR_RATE) * np.eye(classes) + PRIOR_RATE / classes
    matrix, labels = prior, one_hot(given, classes)
    for _ in range(ROUNDS):
        matrix = as_shares(as_shares(shares * matrix.T[given]).T @ labels + PRIOR_ROWS * prior)
    return matrix
