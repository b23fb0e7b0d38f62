"""NCRT: neighbours in a learned space tell noisy rows from hard ones; propagation corrects."""

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector, as_shares, one_hot
from ncrt_core.methods.base import Scores, Setup, normalised_entropy, support
from ncrt_core.methods.papers.density import MAX_NEIGHBOURS, local_radius, measure_density
from ncrt_core.methods.papers.encoder import Encoder
from ncrt_core.methods.papers.graph import Sites, Surroundings, undirected
from ncrt_core.methods.papers.propagation import propagate
from ncrt_core.methods.papers.suggestions import suggest_entropy, suggest_support
from ncrt_core.methods.papers.votes import Opinion, outvoted, score_rows, vote_weights
from ncrt_core.methods.triage import Thresholds

ROUNDS = 30
MIN_CONFIDENCE = 0.6


def looks_noisy(neighbours: Opinion, labels: IntVector, thresholds: Thresholds) -> BoolVector:
    """The neighbours agree with each other, and on a label that is not the row's."""
    return (
        (normalised_entropy(neighbours.shares) <= thresholds.max_entropy)
        & (support(neighbours.shares, labels) < thresholds.min_support)
        & outvoted(neighbours.beliefs, labels)
    )


class Ncrt:
    suggested: Thresholds
    final_labels: IntVector  # of the fitted rows, as in the paper: only unclamped ones change

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def fit(self, rows: FloatMatrix, labels: IntVector, certain: BoolVector) -> None:
        classes, seed, progress = self._setup.classes, self._setup.seed, self._setup.progress
        self._encoder = Encoder(
            rows, labels, classes, seed, lambda done: progress("Learning features", 0.5 * done)
        )

        progress("Finding similar rows", 0.5)
        sites = self._sites = Sites(rows, self.embed, MAX_NEIGHBOURS, seed)
        self._density = measure_density(sites.surroundings, sites.of_row)
        neighbours, weights = self._links(sites.surroundings)

        progress("Comparing labels with their neighbours'", 0.85)
        votes = one_hot(labels, classes)
        shares = as_shares(sites.gather(neighbours, votes))
        self._worth = vote_weights(as_shares(sites.gather(neighbours, shares)), labels)
        majority = Opinion(shares, as_shares(shares * self._worth))
        self.suggested = Thresholds(
            suggest_entropy(shares), suggest_support(majority, labels), MIN_CONFIDENCE
        )
        noisy = looks_noisy(majority, labels, self._setup.thresholds or self.suggested) & ~certain

        progress("Propagating corrections", 0.9)
        edges = undirected(weights)
        clamped = ~noisy & (labels != UNLABELLED)
        start = np.where(clamped[:, None], votes, 1 / classes)
        soft = propagate(lambda f: as_shares(sites.gather(edges, f)), start, clamped, ROUNDS)
        self._fitted = Opinion(shares, as_shares(sites.gather(edges, soft) * self._worth))
        self.final_labels = np.where(clamped, labels, self._fitted.beliefs.argmax(axis=1))
        self._votes, self._soft = sites.totals(votes), sites.totals(soft)
        progress("Propagating corrections", 1.0)

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        return score_rows(self._fitted, self._judge, rows, labels, reference)

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        return self._encoder(rows)

    def _links(self, near: Surroundings) -> tuple[csr_array, csr_array]:
        """To each point's K_i nearest rows: plain, and with Gaussian weights."""
        counts = self._density.neighbour_counts(near)
        return near.links(counts), near.links(counts, local_radius(near))

    def _judge(self, rows: FloatMatrix) -> Opinion:
        neighbours, weights = self._links(self._sites.around(rows))
        beliefs = as_shares((weights @ self._soft) * self._worth)
        return Opinion(as_shares(neighbours @ self._votes), beliefs)
