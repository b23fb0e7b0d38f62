"""Timings of whole commands, start-up included."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import psutil

from benchmarks.speed.workload import Timing, Workload

ROW_GROUP = 100_000


@dataclass(frozen=True)
class Run:
    seconds: float
    memory: str


def run_python(*words: object) -> Run:
    command, start, peak = [sys.executable, *map(str, words)], time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, **quiet)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - start, f"{peak / 2**30:.1f} GiB")


def ncrt(*words: object) -> Run:
    return run_python("-m", "ncrt_core", *words)


def time_cli(work: Workload) -> Iterator[Timing]:
    out = work.path.with_name("out.csv")
    rest = "--workspace", work.workspace, "--out", out
    run, peer_seconds = ncrt("scan", work.path, *rest), None
    note = f"{run.memory}; wrong left {work.wrong_left(pd.read_csv(out))}"
    if work.with_peers:
        peer_seconds = run_python("-m", "benchmarks.peers", work.path, out).seconds
    yield Timing(
        "CLI: scan, file to report", run.seconds, "cleanlab with forest", peer_seconds, note
    )
    yield Timing("CLI: reopen (a dry run)", ncrt("export", work.path, "--dry-run", *rest).seconds)
    run = ncrt("export", work.path, "--accept-all", *rest)
    yield Timing("CLI: export, accepting all", run.seconds, note=run.memory)


def time_like(work: Workload) -> Iterator[Timing]:
    """The second half of the table, against the first half with its true labels."""
    half, out = len(work.case.frame) // 2, work.path.with_name("out.parquet")
    old, new = work.path.with_name("old.parquet"), work.path.with_name("new.parquet")
    work.case.frame.assign(label=work.case.truth)[:half].to_parquet(old, index=False)
    work.case.frame[half:].to_parquet(new, index=False)
    run = ncrt("scan", new, "--like", old, "--workspace", work.workspace, "--out", out)
    note = f"{run.memory}; wrong left {work.wrong_left(pd.read_parquet(out), half)}"
    yield Timing("CLI: scan one half `--like` the other", run.seconds, note=note)


def time_cluster(work: Workload) -> Iterator[Timing]:
    from distributed import LocalCluster

    table, out = work.path.with_name("flows.parquet"), work.path.with_name("parts")
    work.case.frame.to_parquet(table, index=False, row_group_size=ROW_GROUP)
    workers = {"n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(host="127.0.0.1", dashboard_address=None, **workers) as cluster:
        run = ncrt("scan", table, "--scheduler", cluster.scheduler_address, "--out", out)
    note = f"driver {run.memory}; wrong left {work.wrong_left(pd.read_parquet(out))}"
    yield Timing("CLI: scan on two local Dask workers", run.seconds, note=note)
