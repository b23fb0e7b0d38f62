"""What each step of `combined` is worth: the same scan with that step taken out."""

from functools import partial
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.cases import Job, Line, injected
from benchmarks.quality.measures import measure, scan
from ncrt_core.arrays import normalise
from ncrt_core.methods.combined import blend, method
from ncrt_core.methods.combined.cores import Cores
from ncrt_core.methods.combined.isolated_clusters import IsolatedClusters
from ncrt_core.methods.combined.ranks import Ranks
from ncrt_core.methods.noise_model import NoiseModel


def _all_noise(cores: Cores, totals: np.ndarray, benign: tuple[int, ...]) -> NoiseModel:
    """Every stray label in a core is taken for noise."""
    counts = np.where(cores.found[:, None], cores.counts, np.eye(len(totals)))
    return NoiseModel.from_counts(normalise(counts) + 1e-6)


class _Unranked(Ranks):
    def __init__(self, points: np.ndarray) -> None:
        self.points = self.ranked = points

    def values_at(self, columns: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        return ranks


def _one_forest() -> Any:
    """The second forest is the first again."""
    grow, grown = method.Forest, []

    def forest(*arguments: Any) -> Any:
        grown[:] = grown or [grow(*arguments)]
        return grown[0]

    return patch.object(method, "Forest", forest)


def _blending_only(*kinds: int) -> Any:
    strengths, kept = blend.strengths, np.isin(np.arange(len(blend.FAINT)), kinds)[:, None, None]
    return patch.object(blend, "strengths", lambda evidence: kept * strengths(evidence))


WITHOUT = {
    "nothing": lambda: patch.dict({}),
    "the test": lambda: patch.object(method, "estimate_noise", _all_noise),
    "ranks": lambda: patch.object(method, "Ranks", _Unranked),
    "the tree posterior": lambda: _blending_only(1, 2, 3),
    "label frequencies": lambda: _blending_only(0),
    "the second forest": _one_forest,
    "isolated clusters": lambda: patch.object(IsolatedClusters, "revise", lambda _, own, near: own),
    "rare labels' weight": lambda: patch.object(method, "MAX_LABEL_WEIGHT", 1.0),
}


def run(without: str, table: str, noise: str, seed: int) -> list[Line]:
    case = injected(table, noise, seed)
    with WITHOUT[without]():
        figures = measure(scan(case, seed), case, seed)
    about = {"without": without, "table": table, "noise": noise, "seed": seed}
    return [about | {name: figures[name] for name in ("left", "rare_kept")}]


def jobs(seeds: list[int]) -> list[Job]:
    tables, noises = ("nsl-kdd", "cic-ids2017", "unsw-nb15"), ("none", "uniform-20")
    return [partial(run, *case) for case in product(WITHOUT, tables, noises, seeds)]
