"""Whether `confidence` and `suspicion` can be taken at their word."""

from functools import partial
from itertools import product

import pandas as pd

from benchmarks.cases import MAIN_TABLES, Job, Line, injected
from benchmarks.quality.measures import scan

EDGES = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1)


def run(table: str, noise: str, seed: int) -> list[Line]:
    case = injected(table, noise, seed)
    report = scan(case, seed)
    changes = report["proposed"] != case.given
    claims = {
        "confidence": (report["confidence"][changes], (report["proposed"] == case.truth)[changes]),
        "suspicion": (report["suspicion"], pd.Series(case.given != case.truth)),
    }
    about = {"table": table, "noise": noise, "seed": seed}
    return [
        about
        | {
            "figure": figure,
            "up_to": up_to,
            "rows": len(part),
            "stated": part.sum(),
            "true": true[part.index].sum(),
        }
        for figure, (stated, true) in claims.items()
        for up_to, part in stated.groupby(
            pd.cut(stated, EDGES, labels=EDGES[1:], include_lowest=True)
        )
    ]


def jobs(seeds: list[int]) -> list[Job]:
    noises = ("uniform-20", "missed-40", "swap-20")
    return [partial(run, *case) for case in product(MAIN_TABLES, noises, seeds)]
