"""A table of any size to time things on, and the form that timings take."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.cases import Case, Line, published

NOISE = "uniform-10"
JITTERED = "jittered"  # in place of a public table's name
JITTER = 0.05
MEASUREMENT = 500  # a column with more distinct values than this is jittered; flags and ports not
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Workload:
    case: Case
    path: Path  # the same, as CSV
    seed: int
    with_peers: bool

    @property
    def workspace(self) -> Path:
        return self.path.with_name("workspace")

    def wrong_left(self, report: pd.DataFrame, start: int = 0) -> str:
        fixed = np.where(report["status"] == "noisy", report["proposed"], self.case.given[start:])
        return f"{(fixed != self.case.truth[start:]).mean():.2%}"


@dataclass(frozen=True)
class Timing:
    what: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def jittered_flows(rows: int, seed: int) -> Case:
    """Rows of the corrected CIC-IDS2017, drawn with replacement and jittered to be distinct."""
    real, rng = published("cic-ids2017-corrected"), np.random.default_rng([seed, rows])
    case = real.where(rng.integers(len(real.truth), size=rows))
    for name, column in real.frame.select_dtypes("number").items():
        if column.nunique() > MEASUREMENT and "Port" not in str(name):
            case.frame[name] = (case.frame[name] * rng.lognormal(0, JITTER, rows)).round(3)
    return case


def time_on(
    table: str, rows: int | None, seed: int, parts: Sequence[Callable[[Workload], Iterator[Timing]]]
) -> list[Line]:
    """Peers run only on real rows: jitter slows them, which would flatter us."""
    is_real = table != JITTERED
    clean = published(table).sample(rows, seed) if is_real else jittered_flows(rows, seed)
    case, plain = clean.with_noise(NOISE, seed), pyarrow.csv.WriteOptions(quoting_style="none")
    del clean
    about = {"table": table, "rows": len(case.truth), "cores": os.cpu_count()}
    with tempfile.TemporaryDirectory() as folder:
        work = Workload(case, Path(folder, "flows.csv"), seed, with_peers=is_real)
        pyarrow.csv.write_csv(pa.table(case.frame), work.path, plain)
        return [about | vars(timing) for part in parts for timing in part(work)]
