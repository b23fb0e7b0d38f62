"""Rows of new traffic that are unlike any in the reviewed table, and so may be a new attack."""

import numpy as np

from ncrt_core.arrays import BoolVector, FloatMatrix, FloatVector
from ncrt_core.features.neighbours import rough_index
from ncrt_core.schema.duplicates import unique_rows

# Both are quantiles of the distance from a reviewed row to its nearest.
FAMILIAR, FAMILIAR_BENIGN = 0.99, 0.7


def find_unlike(
    reference: FloatMatrix, is_benign: BoolVector, rows: FloatMatrix, turns_benign: BoolVector
) -> BoolVector:
    """Calling an unknown attack benign is the costliest error, so more is asked of such a row.

    An attack's flows resemble each other more than they do any reviewed row. Familiar traffic
    has about as near a neighbour in the reviewed table as in the new one.
    """
    distinct = unique_rows(reference).first
    index = rough_index(reference[distinct], 1, seed=0)
    spacing = index.among_themselves().distance
    distance = index.nearest_to(rows).distance[:, 0]
    unlike = distance > _quantile(spacing, FAMILIAR)

    margin = _quantile(spacing[is_benign[distinct]], FAMILIAR_BENIGN)
    far = np.flatnonzero(turns_benign & (distance > margin))
    if len(far) > 1:
        to_each_other = rough_index(rows[far], 1, seed=0).among_themselves().distance[:, 0]
        unlike[far] |= distance[far] - to_each_other > margin
    return unlike


def _quantile(distances: FloatVector, share: float) -> float:
    return float(np.quantile(distances, share)) if distances.size else 0.0
