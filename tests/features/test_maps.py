import numpy as np
import pytest
from sklearn.decomposition import PCA

from ncrt_core.features.maps import pca_map
from ncrt_core.features.sampling import fair_sample, rarity


def test_the_first_map_is_the_principal_components():
    points = np.random.default_rng(0).normal(size=(500, 5)) * [1, 9, 1, 4, 1]
    ours, theirs = pca_map(points), PCA(2).fit_transform(points)
    assert all(abs(np.corrcoef(ours[:, i], theirs[:, i])[0, 1]) > 0.999 for i in (0, 1))


@pytest.mark.parametrize("shape", [(2, 1), (30, 4)])
def test_identical_points_still_get_places(shape):
    assert np.isfinite(pca_map(np.zeros(shape, dtype=np.float32))).all()


def test_a_sample_keeps_a_rare_class_in_sight():
    classes = np.repeat([0, 1], [100_000, 20])
    drawn = fair_sample(rarity(classes), 5_000, seed=0)
    assert len(set(drawn)) == 5_000
    assert classes[drawn].sum() >= 17
