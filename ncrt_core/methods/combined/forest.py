"""Votes of extra trees that never saw the row they judge, read at several depths."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.tree import ExtraTreeClassifier

from ncrt_core.arrays import FloatMatrix, IntVector

MAX_BAG = 20_000


class Forest:
    """`held_out` is scales × points × classes: the label shares around each fitted point."""

    def __init__(
        self,
        points: FloatMatrix,
        shares: FloatMatrix,
        rng: np.random.Generator,
        trees: int = 80,
        scales: tuple[int, ...] = (1, 6, 30),
        features: float | str = "sqrt",
    ) -> None:
        self._trees = []
        count = len(points)
        total = np.zeros((len(scales), *shares.shape), dtype=np.float32)
        voters = np.zeros(count, dtype=np.float32)
        labels = shares.argmax(axis=1)
        order = np.arange(count)
        for turn in range(trees):
            order = rng.permutation(count) if turn % 2 == 0 else order[::-1]
            bag, out = np.split(order, [min(max(count // 2, 1), MAX_BAG)])
            tree = ExtraTreeClassifier(max_features=features, random_state=rng.integers(2**31))
            tree.fit(points[bag], labels[bag], check_input=False)
            leaves = tree.apply(points, check_input=False)
            votes, sums = [], node_sums(tree, leaves, shares)
            for scale, size in enumerate(scales):
                home = ancestors_holding(tree, size)
                nodes = home[leaves]
                others = sums[nodes[out]] - shares[out]
                total[scale, out] += others / others.sum(axis=1, keepdims=True)
                votes.append(home)
            voters[out] += 1
            self._trees.append((tree, votes, sums))
        self.held_out = (total / np.maximum(voters, 1)[:, None]).clip(0, 1)

    def vote(self, points: FloatMatrix) -> FloatMatrix:
        total = 0
        for tree, homes, sums in self._trees:
            leaves = tree.apply(points)
            found = np.stack([sums[home[leaves]] for home in homes])
            total = total + found / found.sum(axis=2, keepdims=True)
        return np.asarray(total) / len(self._trees)


def node_sums(tree: ExtraTreeClassifier, leaves: IntVector, shares: FloatMatrix) -> FloatMatrix:
    """Nodes are numbered depth first, so a node's descendants are one run of numbers."""
    nodes = np.arange(tree.tree_.node_count)
    last = np.where(tree.tree_.children_right < 0, nodes, tree.tree_.children_right)
    member = csr_array(
        (np.ones(len(leaves)), leaves + 1, np.arange(len(leaves) + 1)),
        shape=(len(leaves), len(nodes) + 1),
    )
    running = (member.T @ shares).cumsum(axis=0)
    return (running[follow(last) + 1] - running[nodes]).astype(np.float32)


def ancestors_holding(tree: ExtraTreeClassifier, size: int) -> IntVector:
    """For each node, the nearest at or above it that was grown from `size` points."""
    nodes = np.arange(tree.tree_.node_count)
    parent = np.zeros_like(nodes)
    inner = tree.tree_.children_left >= 0
    parent[tree.tree_.children_left[inner]] = parent[tree.tree_.children_right[inner]] = nodes[
        inner
    ]
    return follow(np.where(tree.tree_.n_node_samples >= size, nodes, parent))


def follow(links: IntVector) -> IntVector:
    """Where each chain of links ends."""
    while not np.array_equal(further := links[links], links):
        links = further
    return links
