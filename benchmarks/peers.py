"""What a user would run instead: a cross-validated classifier, with or without cleanlab.

`python -m benchmarks.peers TABLE.csv REPORT.csv` runs cleanlab with a forest, for timing.
"""

import sys
import warnings

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from sklearn.cluster import MiniBatchKMeans
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import scale

GROUPS = 100


def _matrix(features: pd.DataFrame) -> np.ndarray:
    values = pd.get_dummies(features).to_numpy(float, na_value=np.nan)
    return np.nan_to_num(np.arcsinh(values), posinf=0, neginf=0)


def peer_reports(
    model: str, features: pd.DataFrame, given: np.ndarray, seed: int
) -> dict[str, pd.DataFrame]:
    """For "forest" or "boosting", by five folds. Reports have the columns of ncrt's own."""
    names, labels = np.unique(given, return_inverse=True)
    # Both are regularised: at their defaults they learn the wrong labels, and are slower too.
    classifier = {
        "forest": RandomForestClassifier(min_samples_leaf=10, n_jobs=-1),
        "boosting": HistGradientBoostingClassifier(
            max_iter=30, max_leaf_nodes=15, l2_regularization=1, early_stopping=False
        ),
    }[model].set_params(random_state=seed)
    folds = KFold(5, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # of classes too small for every fold
        found = cross_val_predict(
            classifier, _matrix(features), labels, cv=folds, method="predict_proba"
        )
        flagged = find_label_issues(labels, found, n_jobs=1)
    report = pd.DataFrame(
        {
            "proposed": names[found.argmax(axis=1)],
            "confidence": found.max(axis=1),
            "suspicion": 1 - found[np.arange(len(labels)), labels],
        }
    )
    changed = {f"cleanlab with {model}": flagged, f"{model} alone": found.argmax(axis=1) != labels}
    return {
        name: report.assign(status=np.where(rows, "noisy", "clean"))
        for name, rows in changed.items()
    }


def with_groups(
    report: pd.DataFrame, features: pd.DataFrame, given: np.ndarray, seed: int
) -> pd.DataFrame:
    """k-means clusters, split by label, the most suspect first."""
    cluster = MiniBatchKMeans(GROUPS, random_state=seed).fit_predict(scale(_matrix(features)))
    groups = report.groupby([cluster, given])
    order = groups["suspicion"].sum().rank(ascending=False, method="first").to_numpy(int) - 1
    return report.assign(group=order[groups.ngroup()])


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    labels = table.pop("label").to_numpy(object)
    peer_reports("forest", table, labels, 0)["cleanlab with forest"].to_csv(sys.argv[2])
