"""Evidence about each row from trees that never saw it.

Each question is asked about new `points`, or with None about the fitted ones, whose own labels
are then taken out of the answer.
"""

from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed
from scipy.special import softmax

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.features.propagation import as_shares
from ncrt_core.methods.combined.regions import region_evidence
from ncrt_core.methods.combined.tree import Tree

MAX_BAG = 30_000  # points that shape one tree; all of them still vote in it
REACHES = (1, 6, 30)  # a row's surroundings: the smallest node grown from this many votes

Reading = Callable[[Tree, IntVector, FloatMatrix], FloatMatrix]


class Forest:
    def __init__(
        self,
        points: FloatMatrix,
        votes: FloatMatrix,
        trees: int,
        features: int,
        rng: np.random.Generator,
    ) -> None:
        # In a small table, a wide reach would take in whole classes.
        usual_class = votes.sum() / votes.any(axis=0).sum()
        self._reaches = np.minimum(REACHES, max(usual_class / 8, 1))
        size = min(len(points) // 2, MAX_BAG)
        # Bags come in disjoint pairs, so that half of the trees or more can judge every point.
        orders = [rng.permutation(len(points))[: 2 * size] for _ in range(trees // 2)]
        bags = [np.sort(bag) for order in orders for bag in np.split(order, 2)]
        self._trees: list[Tree] = Parallel(n_jobs=-1, prefer="threads")(
            delayed(Tree)(points, votes, bag, features, seed)
            for bag, seed in zip(bags, rng.integers(2**31, size=len(bags)), strict=True)
        )

    def label_shares(self, votes: FloatMatrix, points: FloatMatrix | None) -> FloatMatrix:
        """Reaches × points × classes: how the labels around each point are split."""

        def read(tree: Tree, leaves: IntVector, own: FloatMatrix) -> FloatMatrix:
            sums = tree.node_sums(votes)
            around = [sums[tree.ancestors_holding(reach)[leaves]] - own for reach in self._reaches]
            return np.hstack([as_shares(part) for part in around])

        return np.stack(np.hsplit(self._average(read, votes, points).clip(0), len(REACHES)))

    def region_classes(self, fit: FloatMatrix, points: FloatMatrix | None) -> FloatMatrix:
        """Points × classes: how likely each class is to be that of the point's region."""

        def read(tree: Tree, leaves: IntVector, own: FloatMatrix) -> FloatMatrix:
            return softmax(region_evidence(tree, fit)[leaves] - own, axis=1)

        return self._average(read, fit, points)

    def _average(self, read: Reading, own: FloatMatrix, points: FloatMatrix | None) -> FloatMatrix:
        if points is not None:
            nothing = np.zeros((1, own.shape[1]))
            readings = (read(tree, tree.leaves_of(points), nothing) for tree in self._trees)
            return np.asarray(sum(readings)) / len(self._trees)
        total, judges = None, np.zeros((len(own), 1))
        for tree in self._trees:
            asked = np.flatnonzero(tree.unseen)
            reading = read(tree, tree.leaves[asked], own[asked])
            total = np.zeros((len(own), reading.shape[1])) if total is None else total
            total[asked] += reading
            judges[asked] += 1
        return np.asarray(total) / judges
