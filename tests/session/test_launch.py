import stat
import zipfile

import pytest

from ncrt_core import InputError
from ncrt_core.session.launch import offered_files
from ncrt_core.session.session import open_session
from ncrt_core.workspace.store import open_workspace
from tests.helpers import export, open_file


def test_the_picker_offers_tables_under_its_folders_and_nothing_else(tmp_path):
    names = ["start/a.csv", "start/days/1.csv.gz", "start/days/2.csv", "start/.git/x.csv"]
    for name in [*names, "start/notes.md", "named.csv", "private/secret.csv"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "start/link.csv").symlink_to(tmp_path / "private/secret.csv")
    (tmp_path / "start/linked").symlink_to(tmp_path / "private")
    offers = offered_files(tmp_path / "start", (tmp_path / "named.csv",))
    assert list(offers) == ["named.csv", "a.csv", "days/ (2 files)", "days/1.csv.gz", "days/2.csv"]
    assert offers["days/ (2 files)"] == [tmp_path / name for name in names[1:3]]


def test_an_archives_entries_lead_nowhere_outside(tmp_path):
    (tmp_path / "start").mkdir()
    (tmp_path / "secret.csv").write_text("x,label\n1,secret\n2,other\n")
    link = zipfile.ZipInfo("link.csv")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(tmp_path / "start/up.zip", "w") as archive:
        archive.writestr("../../secret.csv", "x,label\n1,a\n2,b\n")
    with zipfile.ZipFile(tmp_path / "start/link.zip", "w") as archive:
        archive.writestr(link, "../secret.csv")
    workspace = open_workspace(tmp_path / "start/workspace")
    with pytest.raises(InputError, match="only one column"):
        open_file(workspace, tmp_path / "start/link.zip")
    session = open_session(workspace, open_file(workspace, tmp_path / "start/up.zip"))
    assert session.data.labels.names == ("a", "b")
    (tmp_path / "start/out").mkdir()
    export(session, tmp_path / "start/out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["secret.csv", "start"]
    assert "secret" in (tmp_path / "secret.csv").read_text()
