"""NCRT: neighbours in a learned space tell noisy rows from hard ones; propagation corrects."""

import numpy as np
from scipy.sparse import csr_array

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector, normalise, one_hot
from ncrt_core.methods.base import MethodConfig, Scores, normalised_entropy, support
from ncrt_core.methods.papers.density import MAX_NEIGHBOURS, local_radius, measure_density
from ncrt_core.methods.papers.encoder import Encoder
from ncrt_core.methods.papers.graph import Neighbourhoods, UniqueRowGraph, propagate, undirected
from ncrt_core.methods.papers.votes import (
    NeighbourVote,
    outvoted,
    score_rows,
    suggest_entropy,
    suggest_support,
    vote_weights,
)
from ncrt_core.methods.triage import Thresholds

ROUNDS = 30
MIN_CONFIDENCE = 0.6


def looks_noisy(neighbours: NeighbourVote, labels: IntVector, thresholds: Thresholds) -> BoolVector:
    """The neighbours agree with each other, and on a label that is not the row's."""
    return (
        (normalised_entropy(neighbours.frequencies) <= thresholds.max_entropy)
        & (support(neighbours.frequencies, labels) < thresholds.min_support)
        & outvoted(neighbours.probabilities, labels)
    )


class Ncrt:
    suggested: Thresholds
    noise = None
    final_labels: IntVector  # of the fitted rows, as in the paper: only unclamped ones change

    def __init__(self, config: MethodConfig) -> None:
        self._config = config

    def fit(self, rows: FloatMatrix, labels: IntVector, certain: BoolVector) -> None:
        classes, seed, progress = self._config.classes, self._config.seed, self._config.progress
        self._encoder = Encoder(
            rows, labels, classes, seed, lambda done: progress("Learning features", 0.5 * done)
        )

        progress("Finding similar rows", 0.5)
        graph = self._graph = UniqueRowGraph(rows, self.embed, MAX_NEIGHBOURS, seed)
        self._density = measure_density(graph.neighbourhoods, graph.of_row)
        neighbours, weights = self._links(graph.neighbourhoods)

        progress("Comparing labels with their neighbours'", 0.85)
        votes = one_hot(labels, classes)
        frequencies = normalise(graph.gather(neighbours, votes))
        self._vote_weight = vote_weights(normalise(graph.gather(neighbours, frequencies)), labels)
        majority = NeighbourVote(frequencies, normalise(frequencies * self._vote_weight))
        self.suggested = Thresholds(
            suggest_entropy(frequencies), suggest_support(majority, labels), MIN_CONFIDENCE
        )
        noisy = looks_noisy(majority, labels, self._config.thresholds or self.suggested) & ~certain

        progress("Propagating corrections", 0.9)
        edges = undirected(weights)
        clamped = ~noisy & (labels != UNLABELLED)
        start = np.where(clamped[:, None], votes, 1 / classes)
        soft = propagate(lambda f: normalise(graph.gather(edges, f)), start, clamped, ROUNDS)
        self._fitted = NeighbourVote(
            frequencies, normalise(graph.gather(edges, soft) * self._vote_weight)
        )
        self.final_labels = np.where(clamped, labels, self._fitted.probabilities.argmax(axis=1))
        self._votes, self._soft = graph.totals(votes), graph.totals(soft)
        progress("Propagating corrections", 1.0)

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        return score_rows(self._fitted, self._vote_on_new, rows, labels, reference)

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        return self._encoder(rows)

    def _links(self, near: Neighbourhoods) -> tuple[csr_array, csr_array]:
        """To each point's K_i nearest rows: plain, and with Gaussian weights."""
        counts = self._density.neighbour_counts(near)
        return near.links(counts), near.links(counts, local_radius(near))

    def _vote_on_new(self, rows: FloatMatrix) -> NeighbourVote:
        neighbours, weights = self._links(self._graph.around(rows))
        probabilities = normalise((weights @ self._soft) * self._vote_weight)
        return NeighbourVote(normalise(neighbours @ self._votes), probabilities)
