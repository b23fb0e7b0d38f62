"""Review groups: rows that share a given label and can be decided together."""

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, FloatMatrix, IntVector
from ncrt_core.methods.triage import Evidence


def find_groups(
    rows: FloatMatrix, given: IntVector, evidence: Evidence, certain: BoolVector, seed: int
) -> IntVector:
    """Each row's group, numbered from 0 by the wrong labels that it is expected to hold."""
    pair = pd.factorize(given * (evidence.proposal.max() + 1) + evidence.proposal)[0]
    worth = np.bincount(pair, evidence.suspicion * (evidence.proposal != given) * ~certain)
    return np.argsort(np.argsort(-worth, kind="stable"))[pair]
