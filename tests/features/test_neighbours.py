import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ncrt_core.features.encoding import fit_encoding
from ncrt_core.features.neighbours import NeighbourIndex, rough_index
from tests.helpers import opened


def awkward_points(rng):
    """A cloud, a speck far denser than it, a flood of identical rows, and wild outliers."""
    return {
        "cloud": rng.normal(size=(1500, 12)),
        "speck": 5 + 1e-3 * rng.normal(size=(500, 12)),
        "flood": np.zeros((300, 12)),
        "outliers": rng.standard_cauchy((200, 12)),
    }


def distances_to_others(points):
    distances = cdist(points, points)
    np.fill_diagonal(distances, np.inf)
    return distances


def test_exact_search_finds_the_nearest_and_never_the_point_itself():
    points = np.random.default_rng(0).integers(0, 3, (200, 2)).astype(np.float32)  # all twins
    found = NeighbourIndex(points, 30, seed=0).among_themselves()
    distances = distances_to_others(points)
    nearest = np.sort(distances)[:, :30]
    np.testing.assert_allclose(np.take_along_axis(distances, found.rows, 1), nearest)
    np.testing.assert_allclose(found.distance, nearest, atol=1e-5)


def test_exact_search_finds_the_nearest_to_new_points():
    points, asked = np.split(np.random.default_rng(0).normal(size=(120, 5)), [100])
    found = NeighbourIndex(points, 7, seed=0).nearest_to(asked)
    np.testing.assert_array_equal(found.rows, cdist(asked, points).argsort()[:, :7])


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_tiny_table_gives_the_neighbours_that_it_has(size):
    index = NeighbourIndex(np.eye(size), 10, seed=0)
    assert index.among_themselves().rows.shape == (size, size - 1)
    assert index.nearest_to(np.eye(size)).rows[:, 0].tolist() == list(range(size))


@pytest.mark.parametrize("by_cells", [True, False])
def test_approximate_search_recalls_nine_tenths_in_every_part_of_awkward_data(by_cells):
    parts = awkward_points(np.random.default_rng(0))
    points = np.concatenate(list(parts.values())).astype(np.float32)
    part = np.repeat(list(parts), [len(rows) for rows in parts.values()])
    index = NeighbourIndex(points, 15, seed=0, exact_limit=0, by_cells=by_cells)
    asked = points * np.float32(1.0001)
    for found, distances in [
        (index.among_themselves(), distances_to_others(points)),
        (index.nearest_to(asked), cdist(asked, points)),
    ]:
        # By distance, not by number, because any of several tied points is right.
        right = np.take_along_axis(distances, found.rows, 1) <= np.sort(distances)[:, [14]]
        recall = {name: right[part == name].mean() for name in parts}
        assert min(recall.values()) >= 0.9, recall


def test_search_by_cells_finds_the_nearest_in_every_class_of_real_flows(public_data):
    data = opened(public_data / "cic-ids2017-corrected")
    rows = fit_encoding(data.features).apply(data.features)
    found = rough_index(rows, 40, seed=0).among_themselves()
    for code, name in enumerate(data.labels.names):
        asked = np.flatnonzero(data.labels.codes == code)[:50]
        exact = np.sort(cdist(rows[asked], rows))
        # A class of a few rows has its fortieth neighbour far away, in some other class.
        for count, floor in ((10, 0.95), (40, 0.8)):
            assert (found.distance[asked, :count] <= exact[:, [count]] + 1e-4).mean() >= floor, name
