"""SilentSentinel: anchors' labels spread over a graph (NSD); two networks settle the rest (MSS)."""

from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import PCA

from ncrt_core.arrays import UNLABELLED, BoolVector, FloatMatrix, IntVector, normalise, one_hot
from ncrt_core.methods.base import MethodConfig, Scores, normalised_entropy, support
from ncrt_core.methods.papers.anchors import ANCHOR_SHARE, class_anchors, local_anchors
from ncrt_core.methods.papers.classifiers import WARM_UP, co_teach, train_classifier
from ncrt_core.methods.papers.density import local_radius
from ncrt_core.methods.papers.graph import Neighbourhoods, UniqueRowGraph, propagate, undirected
from ncrt_core.methods.papers.network import predict_probabilities
from ncrt_core.methods.papers.votes import NeighbourVote, score_rows, suggest_entropy, vote_weights
from ncrt_core.methods.triage import Thresholds

COMPONENTS = 32
NEIGHBOURS = 5  # K
REGION = 30  # the neighbours that vote on whether a row is an anchor
KERNEL = 0.5  # σ, in local radii: narrow enough that a class of a few rows is not outvoted
ROUNDS = 10
MIN_SUPPORT = 0.6  # above the even share of a row that no anchor reached
MIN_CONFIDENCE = 0.8  # d

Stage = Literal["selection", "propagation", "screening"]


def weighted_links(near: Neighbourhoods, count: int) -> csr_array:
    return near.links(count, KERNEL * local_radius(near))


def spread_anchors(graph: UniqueRowGraph, start: FloatMatrix) -> tuple[FloatMatrix, FloatMatrix]:
    """F ← D^-½ (A + I) D^-½ F with anchors clamped: what each row then sends, and receives."""
    edges = undirected(weighted_links(graph.neighbourhoods, NEIGHBOURS))
    scale = (graph.degrees(edges) + 1) ** -0.5

    def step(soft: FloatMatrix) -> FloatMatrix:
        return scale * (graph.gather(edges, scale * soft) + scale * soft)

    sent = scale * propagate(step, start, start.sum(axis=1) > 0, ROUNDS)
    return sent, graph.gather(edges, sent)


def settled(received: FloatMatrix, limits: Thresholds) -> BoolVector:
    """The rows whose top share reaches d, within θh. One that no anchor reached has none."""
    frequencies = normalise(received)
    sure = (received.sum(axis=1) > 0) & (frequencies.max(axis=1) >= limits.min_confidence)
    return sure & (normalised_entropy(frequencies) <= limits.max_entropy)


def only_confidence(min_confidence: float = MIN_CONFIDENCE) -> Thresholds:
    """As in the paper, which has no θh or θp."""
    return Thresholds(max_entropy=1, min_support=1, min_confidence=min_confidence)


class Sentinel:
    """With `paper_anchors`, anchors are the lowest-loss `anchor_share` of each class, as published.

    `without` leaves a step out, as the paper's ablations do; with no selection, anchors are drawn
    by lot.
    """

    suggested: Thresholds
    noise = None
    noise_rate: float  # ε: the share of the labels that NSD settled which it overturned
    final_labels: IntVector  # of the fitted rows, in the paper's order: anchors, NSD, then MSS

    def __init__(
        self,
        config: MethodConfig,
        *,
        paper_anchors: bool = False,
        anchor_share: float = ANCHOR_SHARE,
        without: Stage | None = None,
    ) -> None:
        self._config, self._paper_anchors = config, paper_anchors
        self._anchor_share, self._without = anchor_share, without
        self._thresholds = config.thresholds or only_confidence()

    def fit(self, rows: FloatMatrix, labels: IntVector, certain: BoolVector) -> None:
        classes, progress = self._config.classes, self._config.progress
        rng, labelled = np.random.default_rng(self._config.seed), labels != UNLABELLED
        network = train_classifier(
            rows[labelled],
            labels[labelled],
            classes,
            WARM_UP,
            rng,
            lambda done: progress("Learning the classes", 0.2 * done),
        )

        progress("Finding similar rows", 0.2)
        self._pca = PCA(min(COMPONENTS, *rows.shape), svd_solver="covariance_eigh")
        with np.errstate(invalid="ignore"):  # identical rows have no variance to share out
            self._pca.fit(rows.astype(np.float64))
        graph = self._graph = UniqueRowGraph(rows, self.embed, REGION, self._config.seed)

        progress("Spreading trusted labels", 0.35)
        votes = one_hot(labels, classes)
        wide = normalise(graph.gather(graph.neighbourhoods.links(REGION), votes))
        self.suggested = Thresholds(suggest_entropy(wide), MIN_SUPPORT, MIN_CONFIDENCE)
        anchors = labelled & (
            certain | self._anchors(predict_probabilities(network, rows), wide, labels)
        )
        spreading = anchors & (self._without != "propagation")
        sent, received = spread_anchors(graph, votes * spreading[:, None])
        self._sent = graph.totals(sent)

        kept = anchors | labelled & (
            support(normalise(received), labels) >= self._thresholds.min_support
        )
        found = np.where(kept, labels, received.argmax(axis=1))
        taught = kept | settled(received, self._thresholds)
        overturned = (found != labels)[taught & labelled]
        self.noise_rate = float(overturned.mean()) if len(overturned) else 0.0
        self._pair = []
        if self._without != "screening":
            self._pair = co_teach(
                rows[taught],
                found[taught],
                certain[taught],
                classes,
                self.noise_rate,
                rng,
                lambda done: progress("Settling doubtful rows", 0.4 + 0.6 * done),
            )
        self._fitted = self._vote(rows, received)
        screened = self._fitted.probabilities.argmax(axis=1) if self._pair else UNLABELLED
        self.final_labels = np.where(taught, found, screened)
        progress("Settling doubtful rows", 1.0)

    def score(self, rows: FloatMatrix, labels: IntVector, reference: IntVector) -> Scores:
        return score_rows(self._fitted, self._vote_on_new, rows, labels, reference)

    def embed(self, rows: FloatMatrix) -> FloatMatrix:
        return self._pca.transform(rows).astype(np.float32)

    def _anchors(self, predicted: FloatMatrix, wide: FloatMatrix, labels: IntVector) -> BoolVector:
        if self._without == "selection":
            lots = np.random.default_rng([self._config.seed, 1])  # not the networks' stream
            return lots.random(len(labels)) < self._anchor_share
        if self._paper_anchors:
            return class_anchors(predicted, labels, self._anchor_share)
        links = weighted_links(self._graph.neighbourhoods, REGION)
        around = normalise(self._graph.gather(links, one_hot(labels, self._config.classes)))
        # Where classes truly overlap, spreading only the winners would erase the others.
        overlapping = normalised_entropy(wide) > self.suggested.max_entropy
        return overlapping | local_anchors(predicted, around, labels, vote_weights(wide, labels))

    def _vote(self, rows: FloatMatrix, received: FloatMatrix) -> NeighbourVote:
        """NSD's where it reaches d; elsewhere the two networks' mean."""
        frequencies, left = normalise(received), ~settled(received, self._thresholds)
        probabilities = frequencies.copy()
        if self._pair:
            probabilities[left] = np.mean(
                [predict_probabilities(net, rows[left]) for net in self._pair], axis=0
            )
        return NeighbourVote(frequencies, probabilities)

    def _vote_on_new(self, rows: FloatMatrix) -> NeighbourVote:
        links = weighted_links(self._graph.around(rows), NEIGHBOURS)
        return self._vote(rows, links @ self._sent)
