"""Evidence about each row from trees that never saw it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_array
from scipy.special import softmax

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.methods.combined.ranks import Ranks
from ncrt_core.methods.combined.tree import Tree
from ncrt_core.methods.combined.tree_posterior import region_evidence

MAX_BAG = 30_000  # points that shape one tree; all of them still vote in it
REACHES = (1, 6, 30)  # a row's surroundings: the smallest node grown from this many votes
STANDS = 4  # of trees, read side by side; fixed, so that sums do not depend on the cores

# What a tree says of some leaves, with the asking points' own lines taken out of each.
Reading = Callable[[Tree, IntVector, FloatMatrix], FloatMatrix]
Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return Parallel(n_jobs=-1, prefer="threads")(delayed(work)(item) for item in items)


class Forest:
    def __init__(
        self,
        ranks: Ranks,
        votes: FloatMatrix,
        trees: int,
        features: int,
        rng: np.random.Generator,
    ) -> None:
        # In a small table, a wide reach would take in whole classes.
        usual_class = votes.sum() / votes.any(axis=0).sum()
        self._reaches = np.minimum(REACHES, max(usual_class / 8, 1))
        size = min(len(votes) // 2, MAX_BAG)
        # Bags come in disjoint pairs, so that half of the trees or more can judge every point.
        orders = [rng.permutation(len(votes))[: 2 * size] for _ in range(trees // 2)]
        bags = [np.sort(bag) for order in orders for bag in np.split(order, 2)]
        plots = list(zip(bags, rng.integers(2**31, size=len(bags)), strict=True))
        self.trees = in_threads(lambda plot: Tree(ranks, votes, plot[0], features, plot[1]), plots)

    def label_shares(self, votes: FloatMatrix) -> FloatMatrix:
        """Reaches × fitted points × classes: how the labels around each point are split."""
        return by_reach(self._average(self._labels_around(votes), votes))

    def region_classes(self, fit: FloatMatrix) -> FloatMatrix:
        """Fitted points × classes: how likely each class is to be that of the point's region."""
        return self._average(_regions(fit), fit)

    def atlas(self, votes: FloatMatrix, fit: FloatMatrix) -> "Atlas":
        return Atlas(self.trees, _regions(fit), self._labels_around(votes))

    def _labels_around(self, votes: FloatMatrix) -> Reading:
        def read(tree: Tree, leaves: IntVector, own: FloatMatrix) -> FloatMatrix:
            nodes = np.stack([tree.ancestors_holding(reach) for reach in self._reaches], axis=1)
            around = tree.node_sums(votes).astype(np.float32)[nodes[leaves]]
            around -= own[:, None]
            around /= (around @ np.ones(votes.shape[1], np.float32))[:, :, None]
            return around.reshape(len(leaves), -1)

        return read

    def _average(self, read: Reading, own: FloatMatrix) -> FloatMatrix:
        """Over the trees that did not see each fitted point."""
        own = own.astype(np.float32)

        def total(trees: list[Tree]) -> FloatMatrix:
            sums = None
            for tree in trees:
                asked = np.flatnonzero(tree.unseen)
                reading = read(tree, tree.leaves[asked], own[asked])
                sums = (
                    np.zeros_like(reading, shape=(len(own), reading.shape[1]))
                    if sums is None
                    else sums
                )
                sums[asked] += reading
            return np.asarray(sums)

        stands = [self.trees[first::STANDS] for first in range(STANDS)]
        judges = np.sum([tree.unseen for tree in self.trees], axis=0)
        return np.sum(in_threads(total, stands), axis=0) / judges[:, None]


class Atlas:
    """What a forest says of new points. Each leaf's answer is worked out once."""

    def __init__(self, trees: list[Tree], regions: Reading, labels: Reading) -> None:
        def answers(tree: Tree) -> FloatMatrix:
            leaves, nothing = np.flatnonzero(tree.left < 0), np.zeros((1, 1), np.float32)
            both = regions(tree, leaves, nothing), labels(tree, leaves, nothing)
            return np.hstack(both, dtype=np.float32)

        self._trees, self._answers = trees, np.vstack(in_threads(answers, trees))
        counts = np.cumsum(np.concatenate([tree.left < 0 for tree in trees]), dtype=np.int32)
        self._line_of_leaf = np.split(counts - 1, np.cumsum([len(t.left) for t in trees[:-1]]))

    def at(self, points: FloatMatrix) -> tuple[FloatMatrix, FloatMatrix]:
        """As `region_classes` and `label_shares`."""
        found = self._sums(points).astype(float) / len(self._trees)
        regions, labels = np.hsplit(found, [found.shape[1] // (1 + len(REACHES))])
        return regions, by_reach(labels)

    def _sums(self, points: FloatMatrix) -> FloatMatrix:
        pairs = zip(self._trees, self._line_of_leaf, strict=True)
        lines = np.stack([line[tree.leaves_of(points)] for tree, line in pairs], axis=1).ravel()
        starts = np.arange(0, len(lines) + 1, len(self._trees))
        picks = np.ones(len(lines), np.float32), lines, starts
        return csr_array(picks, (len(points), len(self._answers))) @ self._answers


def by_reach(shares: FloatMatrix) -> FloatMatrix:
    return np.stack(np.hsplit(shares.clip(0), len(REACHES)))


def _regions(fit: FloatMatrix) -> Reading:
    def read(tree: Tree, leaves: IntVector, own: FloatMatrix) -> FloatMatrix:
        return softmax(region_evidence(tree, fit)[leaves] - own, axis=1)

    return read
