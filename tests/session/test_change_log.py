import hashlib
import io

import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.review.decisions import Kind
from ncrt_core.session.export.change_log import change_log, read_change_log
from ncrt_core.session.session import open_session
from ncrt_core.workspace.store import open_workspace
from tests.helpers import decide, labels_now, open_file, sheet_bytes

FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def reviewed(session):
    session = decide(session, [1], Kind.DROP)
    session = decide(session, [1, 2], Kind.RELABEL, FORMULA, "+seen in the pcap", how="selection")
    session = decide(decide(session, [3], Kind.KEEP), [4], Kind.UNSURE)
    return decide(session, [3], Kind.NOTE, note="<script>alert(1)</script>")


@pytest.fixture
def colleague(tmp_path, reviewed):
    """Has another file in front of the reviewed one."""
    pd.read_csv(tmp_path / "flows.csv").tail(10).to_csv(tmp_path / "first.csv", index=False)
    workspace = open_workspace(tmp_path / "theirs")
    return open_session(
        workspace, open_file(workspace, tmp_path / "first.csv", tmp_path / "flows.csv")
    )


def test_the_log_holds_every_decision_with_its_file_and_old_label(reviewed, tmp_path):
    log = pd.read_csv(io.BytesIO(sheet_bytes(change_log(reviewed))))
    assert log["decision"].tolist() == ["drop", "relabel", "relabel", "keep", "unsure", "note"]
    assert log["in_force"].tolist() == [False, True, True, True, True, True]
    assert (
        log["old_label"].tolist()
        == pd.read_csv(tmp_path / "flows.csv")["label"][log["row"]].tolist()
    )
    assert set(log["checksum"]) == {
        hashlib.sha256((tmp_path / "flows.csv").read_bytes()).hexdigest()
    }
    assert set(zip(log["file"], log["method"], strict=True)) == {("flows.csv", "combined")}
    assert (log["new_label"][1], log["note"][1]) == ("'" + FORMULA, "'+seen in the pcap")


@pytest.mark.parametrize("resaved", [False, True])
def test_a_colleague_imports_it_and_sees_the_conflicts(reviewed, colleague, resaved):
    content = sheet_bytes(change_log(reviewed))
    if resaved:
        content = pd.read_csv(io.BytesIO(content)).to_csv(sep=";", index=False).encode("utf-16")
    colleague = decide(decide(colleague, [12], Kind.KEEP), [13], Kind.KEEP)
    imported = read_change_log(colleague, content, "log.csv")
    assert (imported.conflicts["row"].tolist(), imported.agreed) == ([12], 1)
    imported.batch(colleague, override=False).record()
    colleague = colleague.refreshed()
    assert (labels_now(colleague) == FORMULA).nonzero()[0].tolist() == [11]
    assert colleague.decided.kind[14] == Kind.UNSURE
    repeat = read_change_log(colleague, content, "log.csv")
    assert repeat.plan(colleague, override=False).rows == 0
    assert [d.rows.tolist() for d in repeat.plan(colleague, override=True).decisions] == [[12]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"checksum": "0"}, "no decision about"),
        ({"row": 10**6}, "line 3"),
        ({"decision": "shred"}, "line 3"),
        ({"old_label": "Worm"}, 'line 3: old_label is "Worm", but row 1 is labelled'),
        ({"in_force": "perhaps"}, "line 2: in_force"),
        ({"in_force": True}, "line 3: row 1 has two decisions"),
        ({"new_label": ""}, "line 3: .* needs a new_label"),
        ({"column": "other"}, "another label column"),
    ],
)
def test_a_log_that_does_not_fit_is_refused(reviewed, colleague, change, cause):
    with pytest.raises(InputError, match=cause):
        read_change_log(colleague, sheet_bytes(change_log(reviewed).assign(**change)), "log.csv")


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"\x00\x01\xff" * 50])
def test_another_kind_of_file_is_no_change_log(colleague, content):
    with pytest.raises(InputError, match="not a change log"):
        read_change_log(colleague, content, "log.csv")
