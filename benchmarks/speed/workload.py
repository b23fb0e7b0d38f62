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

from ncrt_core.arrays import spell
from ncrt_core.io.reading import read_table, table_from_frame
from ncrt_core.io.sources import find_sources
from ncrt_core.pipeline.injection.noise import Noise, spoil
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices

SHARED = Path(__file__).resolve().parents[3] / "shared"
NOISE = Noise("uniform", 10, seed=11)
JITTER = 0.05
MEASUREMENT = 500  # a column with more distinct values than this is jittered; flags and ports not

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Workload:
    frame: pd.DataFrame  # features and a spoiled "Label"
    truth: np.ndarray
    path: Path  # the same, as CSV
    shared: Path
    with_peers: bool

    @property
    def workspace(self) -> Path:
        return self.path.with_name("workspace")

    def wrong_left(self, report: pd.DataFrame, start: int = 0) -> str:
        fixed = np.where(
            report["status"] == "noisy", report["proposed"], self.frame["Label"][start:]
        )
        return f"{(fixed != self.truth[start:]).mean():.2%}"


@dataclass(frozen=True)
class Timing:
    what: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""

    def line(self) -> str:
        peer = [""] * 3
        if self.peer_seconds:
            peer = [
                self.peer,
                f"{self.peer_seconds:.3g}",
                f"{self.peer_seconds / self.seconds:.1f}",
            ]
        return " | ".join([self.what, f"{self.seconds:.3g}", *peer, self.note, ""]).rstrip()


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def real_flows(shared: Path, rows: int) -> pd.DataFrame:
    """Up to that many rows of NF-BoT-IoT-v2, as they are."""
    real = label_table(read_table(find_sources([shared / "data/netflow"])), Choices())
    flows = real.features.assign(Label=spell(real.labels.names, real.labels.codes))
    return flows.sample(min(rows, len(flows)), random_state=0, ignore_index=True)


def jittered_flows(shared: Path, rows: int) -> pd.DataFrame:
    """Rows of the corrected CIC-IDS2017, drawn with replacement and jittered to be distinct."""
    real = label_table(read_table(find_sources([shared / "data/cic-ids2017-corrected"])), Choices())
    rng = np.random.default_rng(rows)
    picked = rng.integers(len(real.labels.codes), size=rows)
    columns = {}
    for name, column in real.features.items():
        values = column.to_numpy()[picked]
        if column.nunique() > MEASUREMENT and "Port" not in str(name):
            values = (values * rng.lognormal(0, JITTER, rows)).round(3)
        columns[name] = values
    return pd.DataFrame(columns).assign(Label=spell(real.labels.names, real.labels.codes[picked]))


def make_workload(flows: pd.DataFrame, shared: Path, folder: Path, with_peers: bool) -> Workload:
    clean, truth = label_table(table_from_frame(flows), Choices()), flows["Label"].to_numpy(object)
    frame = spoil(clean, NOISE).table.frame
    plain = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(frame), folder / "flows.csv", plain)
    return Workload(frame, truth, folder / "flows.csv", shared, with_peers)
