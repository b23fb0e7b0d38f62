"""What is timed from Python and from the command line, on which tables."""

from functools import partial

from benchmarks.cases import Job
from benchmarks.speed import cli, core
from benchmarks.speed.workload import JITTERED, time_on

EVERYTHING = (core.time_python, core.time_files, cli.time_cli, core.time_map)
PLAN = {  # by table and rows; None is all of them
    ("cic-ids2017-corrected", 10_000): EVERYTHING,
    ("nsl-kdd-full", None): EVERYTHING,
    ("nf-bot-iot", None): (core.time_files, cli.time_cli),
    (JITTERED, 280_000): (cli.time_like, cli.time_cluster),
    (JITTERED, 2_800_000): (core.time_files, cli.time_cli),
}


def jobs(seeds: list[int]) -> list[Job]:
    return [partial(time_on, *size, seeds[0], parts=parts) for size, parts in PLAN.items()]
