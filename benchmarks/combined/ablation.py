"""What each step of `combined` is worth: the scoreboard's figures with that step taken out."""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.combined.judge import options, scoreboard
from ncrt_core.arrays import as_shares
from ncrt_core.methods.combined import blend, method
from ncrt_core.methods.combined.cores import Cores
from ncrt_core.methods.combined.isolated_clusters import Islands
from ncrt_core.methods.combined.ranks import Ranks
from ncrt_core.methods.noise_model import Noise


def all_noise(cores: Cores, totals: np.ndarray, benign: int | None) -> Noise:
    """Every stray label in a core is taken for noise."""
    matrix = np.where(cores.found[:, None], cores.counts, np.eye(len(totals)))
    return Noise(as_shares(as_shares(matrix) + 1e-6))


class Values(Ranks):
    def __init__(self, points: np.ndarray) -> None:
        self.points = self.ranked = points

    def values_at(self, columns: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        return ranks


def one_forest() -> Any:
    """The second forest is the first again."""
    grow, first = method.Forest, []

    def forest(ranks: Ranks, votes: np.ndarray, trees: int, *rest: Any) -> Any:
        if trees == method.FIRST_TREES:
            first[:] = [grow(ranks, votes, trees, *rest)]
        return first[0]

    return patch.object(method, "Forest", forest)


def keeping(kinds: list[int]) -> Any:
    """The blend hears only these kinds of evidence."""
    strengths = blend.strengths
    heard = np.isin(np.arange(len(blend.FAINT)), kinds)[:, None, None]
    return patch.object(blend, "strengths", lambda evidence: heard * strengths(evidence))


VARIANTS = {
    "the whole method": patch.dict({}),
    "no test": patch.object(method, "estimate_noise", all_noise),
    "no ranks": patch.object(method, "Ranks", Values),
    "no regions": keeping([1, 2, 3]),
    "no label shares": keeping([0]),
    "no second forest": one_forest(),
    "no islands": patch.object(Islands, "revise", lambda _, shares, near: shares),
    "no benefit for rare labels": patch.object(method, "MAX_BENEFIT", 1.0),
}


def run_with(change: Any, scan: Callable, *case: Any) -> pd.DataFrame:
    with change:
        return scan(None, *case)


def main() -> None:
    parser = options(__doc__, "none uniform-20 swap-40")
    parser.add_argument("--datasets", nargs="+", default=["nsl", "cic", "unsw"])
    args = parser.parse_args()
    judge = scoreboard(args.scoreboard)
    methods = {name: partial(run_with, v, judge.run_product) for name, v in VARIANTS.items()}
    scores = judge.score(methods, judge.all_cases(args.datasets, args.noises, args.seeds))
    apart = scores[scores["dataset"] != "unsw"]
    noisy = apart[apart["noise"] != "none"]
    table = pd.concat(
        [
            part.pivot_table("left", "method", "noise", sort=False).add_prefix(prefix)
            for part, prefix in ((apart, ""), (scores.drop(apart.index), "unsw "))
        ],
        axis=1,
    )
    print(table.join(noisy.groupby("method")["rare_kept"].mean()).round(2).to_string())


if __name__ == "__main__":
    main()
