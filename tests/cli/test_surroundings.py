"""Folders, file names and accounts as they come."""

import os
import pwd
import stat
from pathlib import Path

import pandas as pd
import pytest

from ncrt_core.errors import InputError, explain
from ncrt_core.review.history import Analyst
from ncrt_core.session.launch import VARIABLE, offered_files, read_launch
from ncrt_core.workspace.datasets import list_datasets
from ncrt_core.workspace.store import open_workspace
from tests.helpers import labelled, small_flows


@pytest.fixture
def launch(ncrt, monkeypatch):
    """What `ncrt app` would start the server with."""
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.setenv(VARIABLE, "{}")

    def start(*paths):
        ncrt("app", *paths)
        return read_launch()

    return start


def test_the_app_starts_on_a_folder_whatever_else_it_holds(ncrt, launch, workspace):
    Path("data").mkdir()
    small_flows().to_csv("data/flows.csv", index=False)
    Path("data/empty.csv").touch()
    assert launch("data").dataset == list_datasets(workspace)[0].id
    for content in (b"\xd4\xc3\xb2\xa1" + bytes(40), b"name,price\ntea,2\n"):
        Path("data/other.csv").write_bytes(content)
        assert launch("data").not_one_table
    ncrt("app", "data/empty.csv", fails="is empty")
    ncrt("app", "data", "typo.csv", fails="does not exist")


def test_a_file_name_need_not_be_utf8(ncrt, launch, workspace, tmp_path):
    folder = tmp_path / os.fsdecode(b"d\xe9c")
    folder.mkdir()
    odd = folder / os.fsdecode(b"caf\xe9.csv")
    small_flows().to_csv(odd, index=False)
    small_flows(seed=1).to_csv(folder / "other.csv", index=False)
    assert "caf%E9.csv" in ncrt("scan", folder, "--holdout", odd.name, "--out", "report.csv")
    ncrt("export", folder, "--accept-all", "--out", "out", "--log", "log.csv", "--report", "r.html")
    assert Path("out/caf%E9.csv").read_bytes() == odd.read_bytes()
    assert list_datasets(workspace)[0].origins[0] == odd
    assert "to %E9.csv;" in ncrt("export", folder, "--merge", "--out", os.fsdecode(b"\xe9.csv"))
    assert launch(odd).paths == (odd,)
    assert offered_files(folder, ())["caf%E9.csv"] == [odd]


def test_an_account_needs_no_passwd_entry(monkeypatch, launch):
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME", "HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, "")  # so that it is put back, whether or not it was set
        monkeypatch.delenv(name)
    unknown = next(
        uid for uid in range(50_000, 60_000) if uid not in [u.pw_uid for u in pwd.getpwall()]
    )
    monkeypatch.setattr(os, "getuid", lambda: unknown)
    assert Analyst().name == f"user {unknown}"
    with pytest.raises(InputError, match="--workspace"):
        open_workspace()
    launch()
    assert Path.home().is_dir()


def test_a_workspace_is_private_in_a_folder_that_is_not(tmp_path):
    def open_to_others():
        open_workspace(tmp_path)
        return [p.name for p in tmp_path.iterdir() if stat.S_IMODE(p.stat().st_mode) & 0o077]

    (tmp_path / "rules").mkdir()
    for path in (tmp_path, tmp_path / "rules"):
        path.chmod(0o755)
    assert open_to_others() == []
    (tmp_path / "workspace.sqlite").chmod(0o644)
    assert open_to_others() == []


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"a": [1, 2], "label": ["x", "x"]}, {}),
        ({"a": [1, 2], "kind": ["x", "y"]}, {}),
        ({"a": [1, 2], "label": ["x", "y"]}, {"ignore": ("a",)}),
        ({"a": [1, 2], "label": ["x", "y"]}, {"grouping": "binary"}),
    ],
)
def test_only_the_command_line_hears_of_flags(columns, options):
    with pytest.raises(InputError) as raised:
        labelled(pd.DataFrame(columns), **options)
    assert "--" in explain(raised.value, command_line=True)
    assert "--" not in explain(raised.value)
