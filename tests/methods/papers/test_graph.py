import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from ncrt_core.methods.papers.graph import UniqueRowGraph, undirected

seeds, counts = st.integers(0, 1000), st.integers(1, 12)


def table_with_duplicates(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(25, 3))[rng.geometric(0.12, 80).clip(max=24)]


def chance_among_nearest(distances, count):
    """Row by row, as if ties were broken by lot."""
    first, last = (rankdata(distances, method, axis=1) for method in ("min", "max"))
    return ((count - first + 1) / (last - first + 1)).clip(0, 1)


def brute_links(rows, count):
    return chance_among_nearest(cdist(rows, rows) + np.diag(np.full(len(rows), np.inf)), count)


def graph_of(rows):
    return UniqueRowGraph(rows, lambda same: same, width=12, seed=0)


@given(seeds, counts)
def test_tied_rows_share_the_last_places_and_no_row_is_its_own_neighbour(seed, count):
    rows = table_with_duplicates(seed)
    graph = graph_of(rows)
    links = graph.gather(graph.neighbourhoods.links(count), np.eye(len(rows)))
    np.testing.assert_allclose(links, brute_links(rows, count), atol=1e-12)


@given(seeds, counts)
def test_an_edge_joins_rows_if_either_lists_the_other_and_weighs_a_gaussian(seed, count):
    rows = table_with_duplicates(seed)
    graph = graph_of(rows)
    near = graph.neighbourhoods
    edges = undirected(near.links(count, np.full(near.unique_count, 0.7)))
    listed = brute_links(rows, count)
    weights = np.maximum(listed, listed.T) * np.exp(-cdist(rows, rows, "sqeuclidean") / 0.98)
    np.testing.assert_allclose(graph.gather(edges, np.eye(len(rows))), weights, atol=1e-9)
    np.testing.assert_allclose(graph.degrees(edges)[:, 0], weights.sum(axis=1), atol=1e-9)


@given(seeds, counts)
def test_a_new_row_is_linked_to_its_nearest_rows(seed, count):
    rows, asked = table_with_duplicates(seed), np.random.default_rng(seed + 1).normal(size=(9, 3))
    graph = graph_of(rows)
    links = graph.around(asked).links(count) @ graph.totals(np.eye(len(rows)))
    np.testing.assert_allclose(links, chance_among_nearest(cdist(asked, rows), count))
