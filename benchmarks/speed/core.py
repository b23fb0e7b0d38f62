"""Timings from Python."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd
import pyarrow.csv
from sklearn.manifold import trustworthiness

import ncrt_core
from benchmarks.speed.workload import Timing, Workload, timed
from ncrt_core.arrays import spell
from ncrt_core.features.umap_map import umap_map
from ncrt_core.io.export.writing import write_export
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from ncrt_core.schema.edits.relabelling import Edits
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices

RIVALS = {
    "combined": "cleanlab+forest",
    "ncrt": "cleanlab+boosting",
    "sentinel": "cleanlab+boosting",
}
WARM_UP = 1_000  # rows; imports and compiled code are paid for before the clock starts
JUDGED = 5_000  # rows on which a map's trustworthiness is measured


def _peer_scan(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    labels = frame["Label"].to_numpy(dtype=object)
    return import_module("peers").PEERS[name](frame.drop(columns="Label"), labels)


def time_python(work: Workload) -> Iterator[Timing]:
    peers = {}
    for name in set(RIVALS.values()) if work.with_peers else ():
        import_module("peers")
        peers[name] = timed(partial(_peer_scan, name, work.frame))
    for method, rival in RIVALS.items():
        ncrt_core.scan(work.frame.head(WARM_UP), method=method)
        seconds, result = timed(partial(ncrt_core.scan, work.frame, method=method))
        peer_seconds, peer_report = peers.get(rival, (None, None))
        note = f"wrong left {work.wrong_left(result.to_frame())}"
        note += f", peer {work.wrong_left(peer_report)}" if peers else ""
        yield Timing(f"Python: scan, `{method}`", seconds, rival, peer_seconds, note)


def time_files(work: Workload) -> Iterator[Timing]:
    seconds, data = timed(lambda: label_table(read_table(find_sources([work.path])), Choices()))
    peer_seconds, table = timed(lambda: pyarrow.csv.read_csv(work.path))
    yield Timing("Python: read the CSV", seconds, "pyarrow", peer_seconds)
    wrong = np.flatnonzero(spell(data.labels.names, data.labels.codes) != work.truth)
    out, edits = work.path.with_name("out.csv"), Edits(wrong, work.truth[wrong].tolist())
    seconds, _ = timed(lambda: write_export(data, edits, out))
    peer_seconds, _ = timed(lambda: pyarrow.csv.write_csv(table, out))
    yield Timing("Python: export the CSV", seconds, "pyarrow", peer_seconds)


def time_map(work: Workload) -> Iterator[Timing]:
    findings = ncrt_core.scan(work.frame).findings
    points = findings.points

    def trust(places: np.ndarray) -> str:
        return f"{trustworthiness(points[:JUDGED], places[:JUDGED], n_neighbors=15):.3f}"

    umap_map(points[:WARM_UP], findings.given[:WARM_UP])
    seconds, places = timed(lambda: umap_map(points, findings.given))
    peer_seconds, note = None, f"trustworthiness {trust(places)}"
    if work.with_peers:
        from umap import UMAP

        UMAP().fit(points[:JUDGED])
        peer_seconds, peer_places = timed(lambda: UMAP().fit_transform(points))
        note += f", peer {trust(peer_places)}"
    yield Timing("Python: the UMAP map", seconds, "umap-learn", peer_seconds, note)
