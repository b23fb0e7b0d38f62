"""Evidence about each row from trees that never saw it."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from ncrt_core.arrays import FloatMatrix, IntVector, in_threads
from ncrt_core.methods.combined.ranks import Ranks
from ncrt_core.methods.combined.tree import Tree
from ncrt_core.methods.combined.tree_posterior import region_evidence

MAX_BAG = 30_000  # points that shape one tree; all of them still vote in it
NEIGHBOURHOOD_SIZES = (1, 6, 30)  # each the smallest node that holds this many votes
THREAD_GROUPS = 4  # of trees; fixed, so that sums do not depend on the cores

# A tree's estimate for points in the given leaves, with each point's own votes left out.
TreeReader = Callable[[Tree, IntVector, FloatMatrix], FloatMatrix]


class Forest:
    def __init__(
        self, ranks: Ranks, votes: FloatMatrix, trees: int, features: int, rng: np.random.Generator
    ) -> None:
        # In a small table, a wide neighbourhood would take in whole classes.
        usual_class = votes.sum() / votes.any(axis=0).sum()
        self._sizes = np.minimum(NEIGHBOURHOOD_SIZES, max(usual_class / 8, 1))
        size = min(len(votes) // 2, MAX_BAG)
        # Bags come in disjoint pairs, so that half of the trees or more can score every point.
        orders = [rng.permutation(len(votes))[: 2 * size] for _ in range(trees // 2)]
        bags = [np.sort(bag) for order in orders for bag in np.split(order, 2)]
        draws = list(zip(bags, rng.integers(2**31, size=len(bags)), strict=True))
        self.trees = in_threads(lambda draw: Tree(ranks, votes, draw[0], features, draw[1]), draws)

    def label_frequencies(self, votes: FloatMatrix) -> FloatMatrix:
        """Sizes × fitted points × classes: how the labels around each point are split."""
        return by_size(self._average(self._labels_around(votes), votes))

    def region_classes(self, fit: FloatMatrix) -> FloatMatrix:
        """Fitted points × classes: how likely each class is to be that of the point's region."""
        return self._average(_regions(fit), fit)

    def leaf_table(self, votes: FloatMatrix, fit: FloatMatrix) -> "LeafTable":
        return LeafTable(self.trees, _regions(fit), self._labels_around(votes))

    def _labels_around(self, votes: FloatMatrix) -> TreeReader:
        def read(tree: Tree, leaves: IntVector, own: FloatMatrix) -> FloatMatrix:
            nodes = np.stack([tree.ancestors_holding(size) for size in self._sizes], axis=1)
            around = tree.node_sums(votes).astype(np.float32)[nodes[leaves]]
            around -= own[:, None]
            around /= (around @ np.ones(votes.shape[1], np.float32))[:, :, None]
            return around.reshape(len(leaves), -1)

        return read

    def _average(self, read: TreeReader, own: FloatMatrix) -> FloatMatrix:
        """Over the trees that did not see each fitted point."""
        own = own.astype(np.float32)

        def total(trees: list[Tree]) -> FloatMatrix:
            sums = None
            for tree in trees:
                asked = np.flatnonzero(tree.unseen)
                reading = read(tree, tree.leaves[asked], own[asked])
                if sums is None:
                    sums = np.zeros((len(own), reading.shape[1]), reading.dtype)
                sums[asked] += reading
            return np.asarray(sums)

        groups = [self.trees[first::THREAD_GROUPS] for first in range(THREAD_GROUPS)]
        voters = np.sum([tree.unseen for tree in self.trees], axis=0)
        return np.sum(in_threads(total, groups), axis=0) / voters[:, None]


class LeafTable:
    """What a forest says of new points. Each leaf's answer is worked out once."""

    def __init__(self, trees: list[Tree], regions: TreeReader, labels: TreeReader) -> None:
        def answers(tree: Tree) -> FloatMatrix:
            leaves, nothing = np.flatnonzero(tree.left < 0), np.zeros((1, 1), np.float32)
            both = regions(tree, leaves, nothing), labels(tree, leaves, nothing)
            return np.hstack(both, dtype=np.float32)

        self._trees, self._answers = trees, np.vstack(in_threads(answers, trees))
        counts = np.cumsum(np.concatenate([tree.left < 0 for tree in trees]), dtype=np.int32)
        self._line_of_leaf = np.split(counts - 1, np.cumsum([len(t.left) for t in trees[:-1]]))

    def at(self, points: FloatMatrix) -> tuple[FloatMatrix, FloatMatrix]:
        """As `region_classes` and `label_frequencies`."""
        found = self._sums(points).astype(float) / len(self._trees)
        regions, labels = np.hsplit(found, [found.shape[1] // (1 + len(NEIGHBOURHOOD_SIZES))])
        return regions, by_size(labels)

    def _sums(self, points: FloatMatrix) -> FloatMatrix:
        pairs = zip(self._trees, self._line_of_leaf, strict=True)
        lines = np.stack([line[tree.leaves_of(points)] for tree, line in pairs], axis=1).ravel()
        starts = np.arange(0, len(lines) + 1, len(self._trees))
        picks = np.ones(len(lines), np.float32), lines, starts
        return csr_array(picks, (len(points), len(self._answers))) @ self._answers


def by_size(probabilities: FloatMatrix) -> FloatMatrix:
    return np.stack(np.hsplit(probabilities.clip(0), len(NEIGHBOURHOOD_SIZES)))


def _regions(fit: FloatMatrix) -> TreeReader:
    def read(tree: Tree, leaves: IntVector, own: FloatMatrix) -> FloatMatrix:
        return softmax(region_evidence(tree, fit)[leaves] - own, axis=1)

    return read
