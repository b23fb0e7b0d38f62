import numpy as np
from scipy.spatial.distance import cdist

from ncrt_core.methods.papers.density import MAX_NEIGHBOURS, adaptive_count, measure_density
from ncrt_core.methods.papers.graph import UniqueRowGraph


def neighbour_counts(rows):
    sites = UniqueRowGraph(rows, lambda same: same, MAX_NEIGHBOURS, seed=0)
    density = measure_density(sites.neighbourhoods, sites.of_row)
    return density, density.neighbour_counts(sites.neighbourhoods)[sites.of_row]


def test_the_papers_worked_example_gives_22_neighbours():
    assert adaptive_count(np.array([18]), 12).tolist() == [22]


def test_counts_follow_the_rows_inside_the_median_tenth_neighbour_radius():
    rows = np.random.default_rng(0).normal(size=(300, 4))
    distances = cdist(rows, rows)
    inside = (distances <= np.median(np.sort(distances)[:, 10])).sum(axis=1).clip(max=50)
    expected = np.floor(15 * inside / inside.mean()).clip(10, 50)
    assert len(set(expected)) > 10
    np.testing.assert_array_equal(neighbour_counts(rows)[1], expected)


def test_a_flood_of_identical_rows_does_not_shrink_the_radius():
    rows = np.random.default_rng(0).normal(size=(300, 4))
    flooded = np.concatenate([rows, np.tile(rows[0], (5000, 1))])
    assert neighbour_counts(flooded)[0].radius == neighbour_counts(rows)[0].radius > 0
