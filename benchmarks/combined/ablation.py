"""What each step of `combined` is worth: the scoreboard's figures with that step taken out."""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.combined.judge import options, scoreboard
from ncrt_core.features.propagation import as_shares
from ncrt_core.methods.combined import blend, estimation, method
from ncrt_core.methods.combined.islands import Islands


def free_matrix(territories: list, totals: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Each class's anchors give its line of T outright."""
    matrix = np.eye(len(totals))
    for place in territories:
        matrix[place.owner] = place.anchors
    return as_shares(as_shares(matrix) + 1e-6), []


def keeping(kinds: list[int]) -> Any:
    """The blend hears only these kinds of evidence."""
    strengths = blend.strengths
    heard = np.isin(np.arange(len(blend.FAINT)), kinds)[:, None, None]
    return patch.object(blend, "strengths", lambda evidence: heard * strengths(evidence))


VARIANTS = {
    "the whole method": patch.dict({}),
    "no shared rates in T": patch.object(estimation, "estimate_matrix", free_matrix),
    "no drift": patch.object(estimation, "estimate_drift", lambda *_: 0.0),
    "no regions": keeping([1, 2, 3]),
    "no label shares": keeping([0]),
    "no second forest": patch.object(method, "FIRST_SAY", 1.0),
    "no islands": patch.object(Islands, "revise", lambda _, shares, near: shares),
    "no benefit for rare labels": patch.object(method, "MAX_BENEFIT", 1.0),
}


def run_with(change: Any, scan: Callable, *case: Any) -> pd.DataFrame:
    with change:
        return scan(None, *case)


def main() -> None:
    parser = options(__doc__, "none uniform-20 swap-40 boundary-20")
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
