import os
import time
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest

from ncrt_core.arrays import spell
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.reading import read_table, table_from_frame
from ncrt_core.io.sheets import write_sheet
from ncrt_core.io.sources import find_sources
from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.decisions import Decision, apply_decisions
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.export.plan import Extras, plan_export
from ncrt_core.session.export.writing import write_planned
from ncrt_core.session.opening import open_dataset
from ncrt_core.session.session import open_session

ROOT = Path(__file__).parent.parent


def missing(what):
    """CI has everything, and may skip nothing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def labelled(frame, **options):
    return label_table(table_from_frame(frame), TableOptions(**options))


def undecided(data):
    return apply_decisions(data.labels, [])


def open_file(workspace, *paths, noise=None, **options):
    return open_dataset(workspace, find_sources(paths), TableOptions(**options), noise)


def scan_file(workspace, *paths, method="combined", **options):
    dataset = open_file(workspace, *paths, **options)
    return open_session(workspace, dataset).run_scan(method)


def decide(session, rows, kind, label=None, note="", how="row"):
    session.record(session.act(how), (Decision(np.array(rows), kind, label, note),))
    return session.refreshed()


def planned(session, options=None, extras=None):
    return plan_export(session.caught_up(), options or ExportOptions(), extras or Extras())


def export(session, dest, options=None, extras=None):
    return write_planned(planned(session, options, extras), dest)


def operation(session, name, **fields):
    stamp = {"dataset": session.dataset.id, "scan": session.scan.id}
    return {"id": name, "how": "row"} | stamp | fields


def finding_number(session, kind):
    return int(session.result.findings.query("kind == @kind").index[0])


def labels_now(session):
    return spell(session.decided.names, session.decided.label)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def small_flows(rows=240, seed=0):
    """Two classes far apart, and every twentieth label wrong."""
    rng, attack = np.random.default_rng(seed), np.arange(rows) % 3 == 0
    numbers = rng.normal(8.0 * attack[:, None], 1, (rows, 3)).round(4)
    labelled_attack = attack ^ (np.arange(rows) % 20 == 0)
    flows = pd.DataFrame(numbers, columns=["duration", "bytes", "packets"])
    return flows.assign(label=np.where(labelled_attack, "scan", "normal"))


def append_row(path):
    path.write_text(path.read_text() + path.read_text().splitlines()[1] + "\n")


def made_up_result(given, **arrays):
    """A scan's result with just the arrays that a test reads."""
    blank = dict.fromkeys(field.name for field in fields(ScanResult))
    blank["findings_move_rows"] = False
    return ScanResult(
        **blank | {"group": np.zeros(len(given), int)} | arrays | {"given": np.asarray(given)}
    )


def sheet_bytes(frame):
    with TemporaryDirectory() as folder:
        write_sheet(frame, Path(folder, "sheet.csv"))
        return Path(folder, "sheet.csv").read_bytes()


def opened(*paths, **options):
    return label_table(read_table(find_sources(paths)), TableOptions(**options))
