"""SilentSentinel's choice of anchors: the proposals that differ from the label, with no noise."""

from functools import partial
from itertools import product
from typing import Any

from benchmarks.cases import MAIN_TABLES, Job, Line, injected
from benchmarks.quality.measures import percent
from ncrt_core.pipeline.config import ScanConfig
from ncrt_core.pipeline.fitted_scan import FittedScan

ANCHORS: dict[str, dict[str, Any]] = {
    "Lowest-loss 20% of each class": {"paper_anchors": True},
    "A random 20%": {"without": "selection"},
    "The default": {},
}


def run(anchors: str, table: str, seed: int) -> list[Line]:
    data = injected(table, "none", seed).data
    result = FittedScan(data, ScanConfig("sentinel", seed), **ANCHORS[anchors]).result
    differing = percent(result.proposal != result.given)
    return [{"anchors": anchors, "table": table, "seed": seed, "differing": differing}]


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(run, *case) for case in product(ANCHORS, MAIN_TABLES[:2], seeds)]
