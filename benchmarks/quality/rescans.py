"""How many row decisions "Rescan with my decisions" saves.

An analyst who is never wrong decides the top row of the queue, again and again. In the fixed order
the queue is the first scan's throughout; otherwise a rescan rebuilds it every 200 decisions.
"""

from functools import partial
from itertools import product

import numpy as np

from benchmarks.cases import Job, Line, injected
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.fitted_scan import FittedScan
from ncrt_core.review.decisions import Decision, Kind, apply_decisions
from ncrt_core.schema.labelled_table import LabelledTable

EVERY, SHARE = 200, 0.9


def _queue(data: LabelledTable, truth: np.ndarray, seen: np.ndarray, seed: int) -> np.ndarray:
    """The undecided rows, in the order of review after a scan that knows the `seen` ones."""
    answers = truth[seen]
    decisions = [Decision(seen[answers == name], Kind.RELABEL, name) for name in np.unique(answers)]
    result = FittedScan(
        apply_decisions(data.labels, decisions).as_reviewed(data), ScanConfig(seed=seed)
    ).result
    order = result.review_order(result.suggested)
    return order[~np.isin(order, seen)]


def run(table: str, noise: str, seed: int) -> list[Line]:
    case = injected(table, noise, seed)
    data, wrong = case.data, case.given != case.truth
    least, fixed = int(np.ceil(SHARE * wrong.sum())), _queue(data, case.truth, np.arange(0), seed)
    seen = fixed[:EVERY]
    while wrong[seen].sum() < least:
        seen = np.r_[seen, _queue(data, case.truth, seen, seed)[:EVERY]]
    orders = {"fixed": fixed, "rescans": seen}
    needed = {name: np.flatnonzero(wrong[order])[least - 1] + 1 for name, order in orders.items()}
    return [{"table": table, "noise": noise, "seed": seed, "least": least} | needed]


def jobs(seeds: list[int]) -> list[Job]:
    tables, noises = ("nsl-kdd", "cic-ids2017", "dohbrw-2020"), ("block-20", "missed+block-20")
    return [partial(run, *case) for case in product(tables, noises, seeds)]
