import pandas as pd

from ncrt_core.experiments.presets import PRESETS
from ncrt_core.experiments.store import list_experiments, plan_experiment, save_experiment
from ncrt_core.io.reading import read_table
from ncrt_core.io.sources import find_sources
from ncrt_core.review.decisions import Kind
from ncrt_core.session.session import open_session
from ncrt_core.workspace import column_cache
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.disk import delete_dataset, footprint
from tests.helpers import decide, labels_now, open_file


def stored_files(workspace):
    return [p for p in workspace.folder.rglob("*") if p.is_file() and p.parent != workspace.folder]


def test_deleting_frees_what_was_counted_and_leaves_no_trace(session, tmp_path):
    workspace = session.workspace
    decide(session, [5], Kind.RELABEL, "Worm", note="a secret")
    grid = PRESETS["quick"].grid
    save_experiment(workspace, plan_experiment(workspace, session.dataset, session.options, grid))
    on_disk = sum(path.stat().st_size for path in stored_files(workspace))
    assert footprint(workspace, session.dataset).bytes == on_disk + 8
    delete_dataset(workspace, session.dataset)
    assert stored_files(workspace) == list_datasets(workspace) == list_experiments(workspace) == []
    database = (workspace.folder / "workspace.sqlite").read_bytes()
    assert b"a secret" not in database and b"flows.csv" not in database
    reopened = open_session(workspace, open_file(workspace, tmp_path / "flows.csv"))
    assert (reopened.history.actions, reopened.latest_scan) == ((), None)


def test_what_another_dataset_shares_stays(session, tmp_path):
    pd.read_csv(tmp_path / "flows.csv").tail(100).to_csv(tmp_path / "more.csv", index=False)
    both = open_file(session.workspace, tmp_path / "more.csv", tmp_path / "flows.csv")
    decide(open_session(session.workspace, both), [0, 105], Kind.RELABEL, "Worm")
    assert (
        footprint(session.workspace, both).shared_bytes == (tmp_path / "flows.csv").stat().st_size
    )
    delete_dataset(session.workspace, both)
    assert (labels_now(session.refreshed()) == "Worm").nonzero()[0].tolist() == [5]
    assert [p.name for p in (session.workspace.folder / "sources").iterdir()] == [
        session.dataset.files[0].checksum
    ]


def test_kept_columns_come_back_as_they_were_parsed(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(column_cache, "WORTH_KEEPING", 0)
    (tmp_path / "a.csv").write_text("n,x,flag,text,none,label\n1,inf,true,a,,A\n,,,,,B\n")
    pd.DataFrame(
        {
            "n": [3],
            "x": [0.5],
            "flag": [False],
            "label": ["A"],
            "at": pd.to_datetime(["2020-01-01"]),
        }
    ).to_parquet(tmp_path / "b.parquet")
    sources = find_sources([tmp_path / "a.csv", tmp_path / "b.parquet"])
    parsed = read_table(sources)
    column_cache.keep_columns(workspace, parsed)
    kept = column_cache.kept_columns(workspace, sources)
    pd.testing.assert_frame_equal(kept.frame, parsed.frame)
    assert vars(kept) | {"frame": None} == vars(parsed) | {"frame": None}
