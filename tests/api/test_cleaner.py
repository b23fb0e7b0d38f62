import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import ncrt_core
from ncrt_core import LabelCleaner
from tests.helpers import small_flows

WRONG = np.arange(2400) % 20 == 0
TRUTH = np.where(np.arange(2400) % 3 == 0, "scan", "normal")


@pytest.fixture
def table():
    flows = small_flows(2400).set_axis(np.arange(2400)[::-1])
    return flows.drop(columns="label"), flows["label"].astype("category")


def test_it_relabels_the_noisy_rows_and_keeps_types_and_indexes(table):
    X, y = table
    same, cleaned = LabelCleaner().fit_resample(X, y)
    assert same is X
    pd.testing.assert_series_equal(cleaned, pd.Series(TRUTH, y.index, y.dtype, "label"))
    assert (y != TRUTH).sum() == WRONG.sum()


def test_on_request_it_drops_them(table):
    X, y = table[0].to_numpy(), table[1].cat.codes.to_numpy()
    cleaner = LabelCleaner("drop")
    kept, labels = cleaner.fit_resample(X, y)
    assert np.array_equal(kept, X[~WRONG])
    assert np.array_equal(labels, y[~WRONG])
    assert len(pickle.dumps(cleaner)) < X.nbytes / 2  # a saved model holds no training rows
    with pytest.raises(ncrt_core.InputError, match='Did you mean "drop"'):
        LabelCleaner("dorp").fit_resample(X, y)


def test_under_cross_validation_it_cleans_the_training_folds_alone(table):
    X, y = table
    steps = StandardScaler(), LabelCleaner(), KNeighborsClassifier(1)
    runs = cross_validate(make_pipeline(*steps), X, y, cv=3, return_estimator=True)
    assert np.allclose(runs["test_score"], 0.95, atol=0.01)  # the test folds keep their errors
    assert all((fitted.predict(X) == TRUTH).mean() > 0.998 for fitted in runs["estimator"])
    assert (cross_val_predict(steps[-1], X, y, cv=3) == TRUTH).mean() < 0.97
    search = GridSearchCV(
        make_pipeline(*steps), {"labelcleaner__action": ["relabel", "drop"]}, cv=2
    )
    assert search.fit(X, y).best_score_ > 0.94
