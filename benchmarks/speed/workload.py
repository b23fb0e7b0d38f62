"""A table of any size to time things on, and the form that timings take."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.cases import Case, published

NOISE = "uniform-10"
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


def make_workload(clean: Case, folder: Path, seed: int, with_peers: bool) -> Workload:
    case, plain = clean.with_noise(NOISE, seed), pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(case.frame), folder / "flows.csv", plain)
    return Workload(case, folder / "flows.csv", seed, with_peers)
