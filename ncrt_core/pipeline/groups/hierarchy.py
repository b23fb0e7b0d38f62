"""A hierarchy of microclusters, and the cut through it that makes the most of a number of looks."""

import numpy as np

from ncrt_core.arrays import FloatMatrix, FloatVector, IntMatrix, IntVector

PRICES = 300  # values tried for the cost of one more group, in wrong labels fixed


def ward_merges(centres: FloatMatrix, weights: FloatVector) -> IntMatrix:
    """Ward's linkage of weighted points, which scipy's cannot take, as pairs (kept, absorbed).

    Clusters that are each other's nearest can be merged in any order, so a round merges them all.
    """
    centres, weights = centres.astype(np.float32), weights.astype(np.float32)
    names = np.arange(len(centres))
    merges = [np.empty((0, 2), dtype=int)]
    while len(names) > 1:
        products = centres @ centres.T
        lengths = products.diagonal() / 2
        cost = np.add.outer(lengths, lengths)
        cost -= products
        cost /= np.add.outer(1 / weights, 1 / weights)
        np.fill_diagonal(cost, np.inf)
        nearest, place = cost.argmin(axis=1), np.arange(len(names))
        kept = place[(nearest[nearest] == place) & (place < nearest)]
        absorbed = nearest[kept]
        merges.append(np.c_[names[kept], names[absorbed]])
        weights[kept] += weights[absorbed]
        pull = (weights[absorbed] / weights[kept])[:, None]
        centres[kept] += pull * (centres[absorbed] - centres[kept])
        left = np.delete(place, absorbed)
        centres, weights, names = centres[left], weights[left], names[left]
    return np.vstack(merges)


def merged_sums(merges: IntMatrix, values: FloatMatrix) -> FloatMatrix:
    """For each merge, the sum of `values` over the cells of the cluster that it makes."""
    running, sums = values.copy(), np.empty((len(merges), values.shape[1]))
    for step, (kept, absorbed) in enumerate(merges.tolist()):
        running[kept] += running[absorbed]
        sums[step] = running[kept]
    return sums


def best_cut(
    merges: IntMatrix,
    cell_gains: FloatVector,
    merged_gains: FloatVector,
    looks: int,
    least_price: float,
) -> IntVector:
    """Each cell's cluster, such that the best `looks` clusters gain the most between them.

    With a price on a look, a cluster stays whole unless its halves' best cuts profit more. The
    price is the lowest at which no more than `looks` clusters are worth it.
    """
    prices = np.geomspace(least_price, least_price + cell_gains.sum(), PRICES)
    profit = (cell_gains[:, None] - prices).clip(0)
    bought = (profit > 0).astype(int)
    whole = np.empty((len(merges), PRICES), dtype=bool)
    for step, (kept, absorbed) in enumerate(merges.tolist()):
        together = np.maximum(merged_gains[step] - prices, 0)
        apart = profit[kept] + profit[absorbed]
        whole[step] = together >= apart
        profit[kept] = np.maximum(together, apart)
        bought[kept] = np.where(whole[step], together > 0, bought[kept] + bought[absorbed])
        bought[absorbed] = 0
    price = np.argmax(bought.sum(axis=0) <= looks)

    cluster, inside = np.arange(len(cell_gains)), np.zeros(len(cell_gains), dtype=bool)
    for (kept, absorbed), stays in zip(merges[::-1].tolist(), whole[::-1, price], strict=True):
        if stays or inside[kept]:
            inside[kept] = inside[absorbed] = True
            cluster[absorbed] = cluster[kept]
    return np.unique(cluster, return_inverse=True)[1]
