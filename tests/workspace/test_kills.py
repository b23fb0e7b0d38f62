"""200 processes, each killed at a random moment of importing, scanning, deciding or exporting."""

import multiprocessing
import random
import signal
import time
from contextlib import suppress

import numpy as np
import pytest

from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.review.decisions import Kind
from ncrt_core.samples.demo import demo_flows
from ncrt_core.workspace.column_cache import kept_columns
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.scans import FILES, load_result
from ncrt_core.workspace.store import open_workspace
from tests.helpers import decide, export, scan_file
from tests.workspace import victims

KILLS, ROWS = 50, 200


@pytest.fixture
def session(workspace, tmp_path):
    flows = demo_flows()[0].sample(2 * ROWS, random_state=0)
    flows[:ROWS].to_csv(tmp_path / "a.csv", index=False)
    flows[ROWS:].to_csv(tmp_path / "b.csv", index=False)
    session = scan_file(workspace, tmp_path / "a.csv", tmp_path / "b.csv")
    return decide(session, [60, ROWS + 60], Kind.RELABEL, "Worm")


def acknowledged_before_kills(work, folder):
    """Whatever each victim reported as done. After every kill, the workspace opens and is sound."""
    context, rng, done = multiprocessing.get_context("forkserver"), random.Random(0), []
    context.set_forkserver_preload(
        [
            victims.__name__,
            "ncrt_core.pipeline.fitted_scan",
            "ncrt_core.methods.combined.method",
            "sklearn.neighbors",
        ]
    )
    for life in range(KILLS):
        hear, tell = context.Pipe(duplex=False)
        victim = context.Process(target=work, args=(folder, life, tell))
        victim.start()
        tell.close()
        assert hear.recv() is None
        time.sleep(0.3 * rng.random() ** 3)
        victim.kill()
        victim.join()
        assert victim.exitcode == -signal.SIGKILL
        with suppress(EOFError):
            while True:
                done.append(hear.recv())
        assert open_workspace(folder / "workspace").query("PRAGMA integrity_check")[0][0] == "ok"
    assert any(done)
    return set(filter(None, done))


def test_a_killed_import_leaves_no_dataset_that_cannot_be_read(session, tmp_path):
    done = acknowledged_before_kills(victims.importing, tmp_path)
    imported = list_datasets(session.workspace)[:-1]
    assert done <= {dataset.id for dataset in imported}
    for dataset in imported:
        (source,) = dataset.sources(session.workspace)
        assert source.path.read_bytes() == (tmp_path / source.name).read_bytes()
        kept = kept_columns(session.workspace, (source,))
        assert len(kept.frame) == ROWS + 2 if kept else dataset.id not in done


def test_a_killed_scan_is_whole_or_absent(session, tmp_path):
    done = acknowledged_before_kills(victims.scanning, tmp_path)
    listed = {scan.id for scan in session.scans}
    assert done <= listed
    for scan in listed:
        found = load_result(session.workspace, scan, session.data)
        for name in FILES:
            np.testing.assert_equal(getattr(found, name), getattr(session.result, name))


def test_every_acknowledged_decision_is_there_whole(session, tmp_path):
    done = acknowledged_before_kills(victims.deciding, tmp_path)
    actions = session.refreshed().history.actions
    assert done <= {action.act.id for action in actions}
    assert len(actions) == session.workspace.query("SELECT count(*) FROM actions")[0][0]
    decided = session.decided
    for action in actions[1:]:
        how, life = action.act.id.split("-")[0].split()
        on_the_card = (session.result.group == int(life) % 3) & decided.undecided
        assert action.rows == (1 if how == "row" else on_the_card.sum())
        decided = decided.after(action.decisions)


def test_a_killed_export_is_whole_or_absent(session, tmp_path):
    done = acknowledged_before_kills(victims.exporting, tmp_path)
    export(session, tmp_path / "whole")
    export(session, tmp_path / "merged.csv", ExportOptions(merge=True))

    def contents(path):
        return (
            path.read_bytes() if path.is_file() else {p.name: contents(p) for p in path.iterdir()}
        )

    visible = {path.name: path for path in (tmp_path / "out").glob("[!.]*")}
    assert done <= visible.keys()
    for path in visible.values():
        assert contents(path) == contents(tmp_path / ("whole" if path.is_dir() else "merged.csv"))
