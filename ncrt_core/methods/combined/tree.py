"""One extra tree, used only for its way of cutting the table into nested regions."""

import numpy as np
from scipy.sparse import csc_array
from sklearn.tree import ExtraTreeClassifier

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.methods.combined.ranks import Ranks


class Tree:
    """Grown on the points in `bag`. It may score the others, whose labels did not shape it."""

    def __init__(
        self, ranks: Ranks, votes: FloatMatrix, bag: IntVector, features: int, seed: int
    ) -> None:
        grower = ExtraTreeClassifier(max_features=features, random_state=seed)
        labels, weights = votes[bag].argmax(axis=1), votes[bag].sum(axis=1)
        self._nodes = grower.fit(ranks.ranked[bag], labels, weights, check_input=False).tree_
        self.left, self.right = self._nodes.children_left, self._nodes.children_right
        # The cuts go back to the columns' own values, so that no other row needs to be ranked.
        forks, cuts = self.left >= 0, self._nodes.threshold
        cuts[forks] = ranks.values_at(self._nodes.feature[forks], cuts[forks])
        self.leaves = self.leaves_of(ranks.points).astype(np.int32)
        self.unseen = np.ones(len(votes), dtype=bool)
        self.unseen[bag] = False

    def leaves_of(self, points: FloatMatrix) -> IntVector:
        return self._nodes.apply(points)

    def leaf_sums(self, values: FloatMatrix) -> FloatMatrix:
        """For each node, the sum over the fitted points whose leaf it is."""
        count = len(self.leaves)
        member = csc_array(
            (np.ones(count), self.leaves, np.arange(count + 1)), shape=(len(self.left), count)
        )
        return member @ values

    def node_sums(self, values: FloatMatrix) -> FloatMatrix:
        """For each node, the sum over the fitted points under it."""
        own = self.leaf_sums(values)
        running = own.cumsum(axis=0)
        # Nodes are numbered depth first, so those under a node end at its rightmost leaf.
        last = chain_ends(np.where(self.right < 0, np.arange(len(own)), self.right))
        return running[last] - running + own

    def ancestors_holding(self, size: float) -> IntVector:
        """For each node, the nearest at or above it that was grown from `size` votes."""
        nodes = np.arange(len(self.left))
        parent, forks = np.zeros_like(nodes), nodes[self.left >= 0]
        parent[self.left[forks]] = parent[self.right[forks]] = forks
        return chain_ends(np.where(self._nodes.weighted_n_node_samples > size - 0.5, nodes, parent))

    def forks_by_depth(self) -> list[IntVector]:
        """The nodes that have children, level by level from the root."""
        forks = np.flatnonzero(self.left >= 0)
        depth = self._nodes.compute_node_depths()[forks]
        order = np.argsort(depth, kind="stable")
        return np.split(forks[order], np.flatnonzero(np.diff(depth[order])) + 1)


def chain_ends(links: IntVector) -> IntVector:
    while not np.array_equal(further := links[links], links):
        links = further
    return links
