"""The true class of each region of a tree, by belief propagation.

A region mostly keeps the class of the larger one around it, and its labels are that class seen
through the noise. So three agreeing labels can carry a small region where noise is light, and
where it is heavy the evidence is pooled over as many rows as it takes.
"""

import numpy as np
from scipy.special import softmax

from ncrt_core.arrays import FloatMatrix
from ncrt_core.methods.combined.tree import Tree

SWITCH = 0.1  # the chance that a region draws its class afresh


def region_evidence(tree: Tree, fit: FloatMatrix) -> FloatMatrix:
    """For each leaf, log P(class) up to a constant, given every label in the tree.

    `fit` holds, for each fitted point, the log-likelihood of its labels under each class.
    """
    inside = tree.leaf_sums(fit)
    levels = [
        (forks, np.stack([tree.left[forks], tree.right[forks]])) for forks in tree.forks_by_depth()
    ]
    from_below = one_step_away(softmax(inside, axis=1).astype(np.float32))
    for forks, children in reversed(levels):
        left, right = from_below[children]
        from_below[forks] = one_step_away(left * right)
    from_above = np.ones_like(from_below)
    for forks, children in levels:
        from_above[children] = one_step_away(from_above[forks] * from_below[children[::-1]])
    return inside + np.log(from_above)


def one_step_away(odds: FloatMatrix) -> FloatMatrix:
    """What the odds of one region's class say about its parent's, or its child's."""
    return odds * ((1 - SWITCH) / odds.sum(axis=-1, keepdims=True)) + SWITCH / odds.shape[-1]
