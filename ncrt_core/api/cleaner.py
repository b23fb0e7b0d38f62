"""A step for imbalanced-learn's pipelines, which run it on the training rows alone."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing

from ncrt_core.api.inputs import ArrayLike
from ncrt_core.api.scanning import scan
from ncrt_core.io.names import find_name
from ncrt_core.methods.catalogue import DEFAULT_METHOD
from ncrt_core.methods.triage import Status
from ncrt_core.schema.options import Grouping, Names


class LabelCleaner(BaseEstimator):
    """Relabels the rows that a scan calls noisy or, with `action="drop"`, leaves them out.

    Hard rows and findings need a person, and stay as they are. The other parameters are `scan`'s.
    After a fit, `noisy_` marks those rows, and `sample_indices_` has the positions of those kept.
    """

    def __init__(
        self,
        action: Literal["relabel", "drop"] = "relabel",
        *,
        method: str = DEFAULT_METHOD,
        seed: int = 0,
        theta_h: float | None = None,
        theta_p: float | None = None,
        confidence: float | None = None,
        ignore: Names = (),
        use: Names = (),
        grouping: Grouping = "detailed",
        benign: Names | None = None,
    ) -> None:
        self.action, self.method, self.seed = action, method, seed
        self.theta_h, self.theta_p, self.confidence = theta_h, theta_p, confidence
        self.ignore, self.use, self.grouping, self.benign = ignore, use, grouping, benign

    def fit(self, X: ArrayLike, y: ArrayLike) -> "LabelCleaner":
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[ArrayLike, ArrayLike]:
        """Both come back in their own types, with their indexes. Neither is changed in place."""
        options = self.get_params()
        action = find_name(
            options.pop("action"), ("relabel", "drop"), where="LabelCleaner", kind="action"
        )
        is_pandas = isinstance(y, pd.Series | pd.DataFrame)
        # scikit-learn matches rows by position, whatever their indexes.
        result = scan(X, y.to_numpy() if is_pandas else y, holdout=(), **options)
        self.noisy_ = result.status() == Status.NOISY
        self.sample_indices_ = kept = np.flatnonzero(~self.noisy_ | (action == "relabel"))
        if action == "drop":
            return _safe_indexing(X.tocsr() if sparse.issparse(X) else X, kept), _safe_indexing(
                y, kept
            )
        # Each takes the cell of a row of its new class, so that y keeps its type and its spelling.
        labels, first = np.unique(result.data.labels.codes, return_index=True)
        donors = kept.copy()
        donors[self.noisy_] = first[np.searchsorted(labels, result.offered[self.noisy_])]
        corrected = _safe_indexing(y, donors)
        return X, corrected.set_axis(y.index) if is_pandas else corrected
