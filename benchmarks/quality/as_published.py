"""Public tables with no known corrections, as they are: how much do strong findings claim?"""

from functools import partial

from benchmarks.cases import ROWS, Job, Line, published
from benchmarks.quality.measures import judged

TABLES = (
    "cic-ids2017-corrected",
    "nsl-kdd",
    "dohbrw-2020",
    "unsw-nb15",
    "cic-ddos2019",
    "nf-bot-iot",
    "iot-23",
    "ctu-mixed",
)


def run(name: str, seed: int) -> list[Line]:
    case = published(name, context=True).sample(5 * ROWS, seed)
    return [{"table": name, "seed": seed, "rows": len(case.truth)} | judged(case, seed)]


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(run, name, seed) for seed in seeds for name in TABLES]
