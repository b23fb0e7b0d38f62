"""Injected noise of every kind, on ten tables, against the peers where it is plain chance."""

from functools import partial

from benchmarks.cases import MAIN_TABLES, Job, Line, injected
from benchmarks.peers import peer_reports
from benchmarks.quality.measures import measure, scan

BY_CHANCE = (
    "uniform-5",
    "uniform-20",
    "uniform-40",
    "missed-10",
    "missed-40",
    "missed-70",
    "swap-40",
)
BY_POSITION = ("boundary-20", "ramp-20", "block-20")
OTHER_TABLES = ("ctu-mixed", "ton-iot", "nf-bot-iot", "iot-23", "cic-ddos2019")
ON_OTHER_TABLES = ("none", "uniform-20", "missed-40", "swap-20")
FOR_PAPERS = {
    (table, noise)
    for table in MAIN_TABLES[:2]
    for noise in ("none", "uniform-20", "uniform-40", "missed-40")
}


def run(table: str, noise: str, seed: int) -> list[Line]:
    case = injected(table, noise, seed)
    methods = ("combined", "ncrt", "sentinel") if (table, noise) in FOR_PAPERS else ("combined",)
    reports = {method: scan(case, seed, method) for method in methods}
    if table in MAIN_TABLES and noise in BY_CHANCE:
        for model in ("forest", "boosting"):
            reports |= peer_reports(model, case.data.features, case.given, seed)
    about = {"table": table, "noise": noise, "seed": seed}
    return [
        about | {"method": name} | measure(report, case, seed) for name, report in reports.items()
    ]


def jobs(seeds: list[int]) -> list[Job]:
    cases = [
        (table, noise) for table in MAIN_TABLES for noise in ("none", *BY_CHANCE, *BY_POSITION)
    ]
    cases.remove(("dohbrw-2020", "swap-40"))  # with two classes, it is uniform-40 again
    cases += [(table, noise) for table in OTHER_TABLES for noise in ON_OTHER_TABLES]
    return [partial(run, *case, seed) for seed in seeds for case in cases]
