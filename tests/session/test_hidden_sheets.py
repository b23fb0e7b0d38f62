"""Places count a hidden sheet's rows, as they do in every stored workspace and change log."""

import numpy as np
import pandas as pd
import pytest

from ncrt_core.review.decisions import Kind
from ncrt_core.session.export.change_log import change_log, read_change_log
from ncrt_core.session.session import open_session
from ncrt_core.workspace.store import open_workspace
from tests.helpers import decide, labels_now, open_file, sheet_bytes
from tests.io.samples import FLOWS, save, sheets, zipped

BOOK = sheets({"first": FLOWS[:4], "backup": FLOWS, "second": FLOWS[4:]}, backup="hidden")


def session_of(folder, path):
    workspace = open_workspace(folder)
    return open_session(workspace, open_file(workspace, path))


def store(session, places):
    """A relabelling, put into the database by its places."""
    session = decide(session, [0], Kind.RELABEL, "Worm")
    session.workspace.execute("UPDATE decisions SET rows = ?", np.array(places, "<i8").tobytes())
    return decide(session, [0], Kind.KEEP)


@pytest.mark.parametrize(
    ("name", "content", "places", "rows"),
    [
        ("t.xlsx", BOOK, [3, 4, 9, 10], [3, 4]),
        (
            "t.zip",
            zipped({"a.csv": FLOWS.to_csv(index=False), "b.xlsx": BOOK}),
            [9, 10, 15, 17],
            [9, 11],
        ),
    ],
    ids=["alone", "in a zip"],
)
def test_stored_decisions_stay_on_their_rows(tmp_path, name, content, places, rows):
    session = store(session_of(tmp_path / "w", save(tmp_path, name, content)), places)
    assert np.flatnonzero(labels_now(session) == "Worm").tolist() == rows
    assert session.history.hidden == 2
    assert change_log(session)["row"].tolist() == [places[0], places[-1], 0]


def test_a_log_that_names_hidden_rows_imports_the_others(tmp_path):
    path = save(tmp_path, "t.xlsx", BOOK)
    log = change_log(decide(session_of(tmp_path / "a", path), [5], Kind.RELABEL, "Worm"))
    ours = session_of(tmp_path / "b", path)
    imported = read_change_log(ours, sheet_bytes(pd.concat([log, log.assign(row=5)])), "log.csv")
    imported.batch(ours, override=False).record()
    assert (log["row"].tolist(), imported.elsewhere) == ([11], 1)
    assert np.flatnonzero(labels_now(ours.refreshed()) == "Worm").tolist() == [5]
