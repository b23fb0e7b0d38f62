"""How often `--like` offers an unknown attack as benign, with each attack left out in turn.

Half of a table is the reviewed one, less that attack. The rest is new traffic with no labels. A row
is offered if `--accept-unlabelled` would label it, and held back if not.
"""

from functools import partial

import numpy as np
import pandas as pd

import ncrt_core
from benchmarks.cases import Job, Line, published, read_sample
from benchmarks.quality.measures import percent

MIN_ROWS = 5


def run(table: str, seed: int) -> list[Line]:
    case, benign, lines = published(table).sample(12_000, seed), read_sample(table).benign, []
    sizes = pd.Series(case.truth).value_counts().drop(benign)
    half = np.random.default_rng(seed).random(len(case.truth)) < 0.5
    for attack in sizes.index[sizes >= MIN_ROWS]:
        reviewed = half & (case.truth != attack)
        new = case.where(~reviewed)
        result = ncrt_core.scan(
            new.frame.drop(columns="label"), seed=seed, like=case.frame[reviewed]
        )
        report, unknown = result.to_frame(), new.truth == attack
        offered = ~report["unlike"] & (report["confidence"] >= result.suggested.min_confidence)
        as_benign = percent((offered & (report["proposed"] == benign))[unknown])
        about = {"table": table, "attack": attack, "seed": seed, "rows": unknown.sum()}
        lines.append(about | {"as_benign": as_benign, "held_back": percent(~offered[~unknown])})
    return lines


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(run, table, seed) for table in ("cic-ids2017", "ton-iot") for seed in seeds]
