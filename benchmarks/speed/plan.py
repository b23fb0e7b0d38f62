"""What is timed, through each way in, at each size."""

import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.cases import Job, Line, published
from benchmarks.speed import browser, cli, core
from benchmarks.speed.workload import jittered_flows, make_workload

NETFLOW = 0  # in place of a size: all the real rows of the NF-BoT-IoT-v2 sample
PEERS_UP_TO = 100_000  # rows; they are too slow beyond
PLAN = {
    10_000: (core.time_python, core.time_files, cli.time_cli, core.time_map),
    100_000: (core.time_python, core.time_files, cli.time_cli, core.time_map),
    NETFLOW: (core.time_files, cli.time_cli),
    280_000: (cli.time_like, cli.time_cluster, browser.time_browser),
    2_800_000: (core.time_files, cli.time_cli),
}


def run(rows: int, seed: int) -> list[Line]:
    with tempfile.TemporaryDirectory() as folder:
        draw = (
            partial(published, "nf-bot-iot")
            if rows == NETFLOW
            else partial(jittered_flows, rows, seed)
        )
        work = make_workload(draw(), Path(folder), seed, rows <= PEERS_UP_TO)
        about = {
            "rows": str(len(work.case.truth)),
            "real": rows == NETFLOW,
            "cores": os.cpu_count(),
        }
        return [about | vars(timing) for part in PLAN[rows] for timing in part(work)]


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(run, rows, seeds[0]) for rows in PLAN]
