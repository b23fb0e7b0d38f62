"""A scan of a table with no labels yet, or one class: a map and groups, but no verdicts."""

import numpy as np
import pandas as pd
from sklearn.cluster import MiniBatchKMeans

from ncrt_core.arrays import UNLABELLED, FloatMatrix, IntVector
from ncrt_core.features.encoding import fit_encoding
from ncrt_core.methods.noise_model import NoiseModel
from ncrt_core.methods.triage import Thresholds
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.schema.duplicates import unique_row_ids
from ncrt_core.schema.labelled_table import LabelledTable

GROUPS, ROWS_A_GROUP = 40, 25
NO_THRESHOLDS = Thresholds(0.5, 0.5, 0.5)  # no row's status depends on them


def scan_unlabelled(data: LabelledTable, config: ScanConfig) -> ScanResult:
    points = fit_encoding(data.features[~data.held_out]).apply(data.features)
    given, zeros = data.families.classes_of(data.labels.codes), np.zeros(len(points))
    kept = (given != UNLABELLED).astype(float)
    unique_row = unique_row_ids(data)
    return ScanResult(
        data=data,
        classes=data.families.names,
        labels=data.labels.names,
        noise=NoiseModel(np.eye(len(data.families.names))),
        suggested=NO_THRESHOLDS,
        given=given,
        entropy=zeros,
        support=kept,
        proposal=given,
        confidence=kept,
        suspicion=zeros,
        lookalike=given,
        offered=data.labels.codes,
        points=points,
        unique_row=unique_row,
        group=_groups(data, points, int(unique_row.max()) + 1, config.seed),
    )


def _groups(data: LabelledTable, points: FloatMatrix, distinct: int, seed: int) -> IntVector:
    """The largest comes first, but labelled rows, and then held-out ones, are apart and later."""
    count = min(GROUPS, distinct, 1 + int((~data.held_out).sum()) // ROWS_A_GROUP)
    clusters = MiniBatchKMeans(count, random_state=seed).fit(points[~data.held_out])
    is_labelled = data.labels.codes != UNLABELLED
    cluster = pd.Series(clusters.predict(points) + count * (is_labelled + 2 * data.held_out))
    by_size = sorted(cluster.value_counts().index, key=lambda number: number // count)
    return pd.Index(by_size).get_indexer(cluster).astype(np.int32)
