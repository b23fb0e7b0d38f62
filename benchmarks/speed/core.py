"""Timings from Python."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow.csv
from sklearn.manifold import trustworthiness

import ncrt_core
from benchmarks.peers import peer_reports
from benchmarks.speed.workload import Timing, Workload, timed
from ncrt_core.arrays import spell
from ncrt_core.features.maps import umap_map
from ncrt_core.io.export.writing import drafted_export
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from ncrt_core.schema.edits.patches import table_patch
from ncrt_core.schema.edits.relabelling import Edits
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.session import AS_IT_CAME

RIVALS = {"combined": "forest", "ncrt": "boosting", "sentinel": "boosting"}
WARM_UP = 1_000  # rows; imports and compiled code are paid for before the clock starts
JUDGED = 5_000  # rows on which a map's trustworthiness is measured


def time_python(work: Workload) -> Iterator[Timing]:
    frame, peers = work.case.frame, {}
    for model in set(RIVALS.values()):
        rows = frame.drop(columns="label"), work.case.given, work.seed
        peers[model] = timed(partial(peer_reports, model, *rows))
    for method, model in RIVALS.items():
        ncrt_core.scan(frame.head(WARM_UP), method=method)
        seconds, result = timed(partial(ncrt_core.scan, frame, method=method, seed=work.seed))
        (peer_seconds, reports), peer = peers[model], f"cleanlab with {model}"
        ours, theirs = map(work.wrong_left, (result.to_frame(), reports[peer]))
        note = f"wrong left {ours}, peer {theirs}"
        yield Timing(f"Python: scan, `{method}`", seconds, peer, peer_seconds, note)


def time_files(work: Workload) -> Iterator[Timing]:
    seconds, data = timed(
        lambda: label_table(read_table(find_sources([work.path])), TableOptions())
    )
    peer_seconds, table = timed(lambda: pyarrow.csv.read_csv(work.path))
    yield Timing("Python: read the CSV", seconds, "pyarrow", peer_seconds)
    wrong = np.flatnonzero(spell(data.labels.names, data.labels.codes) != work.case.truth)
    out, edits = work.path.with_name("out.csv"), Edits(wrong, work.case.truth[wrong].tolist())

    def export() -> None:
        with drafted_export(data.table, table_patch(data, edits, AS_IT_CAME), out, AS_IT_CAME, ()):
            pass

    seconds, _ = timed(export)
    peer_seconds, _ = timed(lambda: pyarrow.csv.write_csv(table, out))
    yield Timing("Python: export the CSV", seconds, "pyarrow", peer_seconds)


def time_map(work: Workload) -> Iterator[Timing]:
    result = ncrt_core.scan(work.case.frame)
    points = result.points

    def trust(places: np.ndarray) -> str:
        return f"{trustworthiness(points[:JUDGED], places[:JUDGED], n_neighbors=15):.3f}"

    umap_map(points[:WARM_UP], result.given[:WARM_UP])
    seconds, places = timed(lambda: umap_map(points, result.given))
    peer_seconds, note = None, f"trustworthiness {trust(places)}"
    if work.with_peers:
        from umap import UMAP

        UMAP().fit(points[:JUDGED])
        peer_seconds, peer_places = timed(lambda: UMAP().fit_transform(points))
        note += f", peer {trust(peer_places)}"
    yield Timing("Python: the UMAP map", seconds, "umap-learn", peer_seconds, note)
