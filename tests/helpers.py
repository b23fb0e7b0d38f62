import os
import time

import numpy as np
import pandas as pd
import pytest

from ncrt_core.arrays import spell
from ncrt_core.io.reading import table_from_frame
from ncrt_core.io.sources import find_sources
from ncrt_core.pipeline.config import Recipe
from ncrt_core.review.decisions import Decision, apply_decisions
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import Choices
from ncrt_core.session.opening import current_choices, open_dataset
from ncrt_core.session.scanner import scan_dataset
from ncrt_core.session.session import open_desk
from ncrt_core.workspace.scans import ScanSettings


def missing(what):
    """CI has everything, and may skip nothing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def labelled(frame, **choices):
    return label_table(table_from_frame(frame), Choices(**choices))


def undecided(data):
    return apply_decisions(data.labels, [])


def open_file(workspace, *paths, noise=None, **choices):
    return open_dataset(workspace, find_sources(paths), Choices(**choices), noise)


def scan_file(workspace, *paths, method="combined", **options):
    dataset = open_file(workspace, *paths, **options)
    settings = ScanSettings(Recipe(method), current_choices(workspace, dataset))
    scan_dataset(workspace, dataset, settings)
    return open_desk(workspace, dataset)


def again(desk):
    return desk.refreshed()


def decide(desk, rows, kind, label=None, note="", how="row"):
    desk.record(desk.act(how), (Decision(np.array(rows), kind, label, note),))
    return again(desk)


def operation(desk, name, **fields):
    return {"id": name, "dataset": desk.dataset.id, "scan": desk.scan.id, "how": "row", **fields}


def labels_now(desk):
    return spell(desk.decided.names, desk.decided.label)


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
