"""A change log on its way from one workspace to another, often through a spreadsheet."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ncrt_core import InputError
from ncrt_core.io.respelling import may_be
from ncrt_core.io.sheets import write_sheet
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import Analyst
from ncrt_core.session.export.change_log import change_log, read_change_log
from ncrt_core.session.session import open_session
from ncrt_core.workspace.store import open_workspace
from tests.helpers import decide, labels_now, open_file, sheet_bytes

ZOE, RENE, ME = Analyst("z", "Zoë"), Analyst("r", "René Łoś"), Analyst("m", "me")
CODES, WORDS = ["00", "01", "10"], ["Bénin", "Web – XSS", "-x"]
NOTE = '=vérifié; "deux",\nlignes'
WHAT = ["row", "old_label", "new_label", "decision", "note", "who"]


def sessions(tmp_path, classes, **options):
    labels = np.resize(classes, 12)
    flows = pd.DataFrame({"bytes": range(12), "part": ["a"] * 9 + ["b"] * 3, "label": labels})
    flows.to_csv(tmp_path / "flows.csv", index=False)
    for name, analyst, own in (("theirs", ZOE, {}), ("ours", ME, options)):
        workspace = open_workspace(tmp_path / name)
        yield open_session(workspace, open_file(workspace, tmp_path / "flows.csv", **own), analyst)


def reviewed(session, new):
    first, second, _ = session.data.table.frame["label"][:3]
    session = decide(decide(session, [1, 2], Kind.RELABEL, first, NOTE), [3], Kind.KEEP)
    session = decide(replace(session, analyst=RENE), [0], Kind.RELABEL, second)
    return decide(decide(session, [4], Kind.RELABEL, new), [5], Kind.DROP)


def imported(session, content, name="log.csv"):
    read_change_log(session, content, name).batch(session, override=False).record()
    return session.refreshed()


def opened_in_a_spreadsheet(content, encoding="utf-8"):
    """Cells that look like numbers become numbers."""
    return pd.read_csv(io.BytesIO(content), encoding=encoding, encoding_errors="replace")


def as_xlsx(content):
    opened_in_a_spreadsheet(content).to_excel(out := io.BytesIO(), index=False)
    return out.getvalue()


def in_german(content):
    log = opened_in_a_spreadsheet(content).assign(in_force="WAHR")
    return log.to_csv(index=False, sep=";", decimal=",").encode("cp1252", "replace")


def resaver(encoding, saved_as, **options):
    def resave(content):
        text = opened_in_a_spreadsheet(content, encoding).to_csv(index=False, **options)
        return text.encode(saved_as, "replace")

    return resave


RESAVED = {
    "xlsx": as_xlsx,
    "German": in_german,
    "opened as Windows text": resaver("cp1252", "utf-8-sig"),
    "Unicode text": resaver("utf-8", "utf-16", sep="\t", lineterminator="\r\n"),
    "Macintosh": resaver("utf-8", "mac_roman"),
}


@pytest.mark.parametrize("form", ["csv", "csv.xz", "parquet", "parquet.bz2", "xlsx", "xlsx.gz"])
def test_every_form_of_the_log_imports_with_who_decided(tmp_path, form):
    theirs, ours = sessions(tmp_path, ["0", "00", "1.0"])
    log = change_log(reviewed(theirs, "007"))
    write_sheet(log, path := tmp_path / f"log.{form}")
    ours = imported(ours, path.read_bytes(), path.name)
    assert change_log(ours)[WHAT].to_dict("list") == log[WHAT].to_dict("list")
    assert [action.act.who for action in ours.history.undoable(ME)] == [ZOE.name, RENE.name]
    assert set(change_log(ours)["about"]) == {f"{path.name}, imported by me"}


@pytest.mark.parametrize("how", RESAVED)
@pytest.mark.parametrize(("classes", "new"), [(CODES, "007"), (WORDS, "攻击 à")])
def test_a_log_that_was_saved_again_imports_as_it_was_written(tmp_path, how, classes, new):
    theirs, ours = sessions(tmp_path, classes)
    log = change_log(reviewed(theirs, new))
    ours = imported(ours, RESAVED[how](sheet_bytes(log)))
    assert change_log(ours)[WHAT].to_dict("list") == log[WHAT].to_dict("list")


@pytest.mark.parametrize("how", ["German", "opened as Windows text"])
@pytest.mark.parametrize("classes", [CODES, WORDS])
def test_with_no_verbatim_column_labels_are_matched_to_the_classes(tmp_path, how, classes):
    theirs, ours = sessions(tmp_path, classes)
    theirs = reviewed(theirs, classes[2])
    ours = imported(ours, RESAVED[how](sheet_bytes(change_log(theirs).drop(columns="verbatim"))))
    assert labels_now(ours).tolist() == labels_now(theirs).tolist()


def test_a_label_that_could_be_two_classes_is_refused(tmp_path):
    theirs, ours = sessions(tmp_path, ["0", "00", "1"])
    theirs = reviewed(theirs, "1")
    content = sheet_bytes(change_log(theirs).drop(columns="verbatim"))
    with pytest.raises(InputError, match=r'line 2: .*"0" for each of "0", "00"'):
        read_change_log(ours, in_german(content), "log.csv")
    assert labels_now(imported(ours, content)).tolist() == labels_now(theirs).tolist()


def test_what_a_person_edited_in_the_log_stands(tmp_path):
    theirs, ours = sessions(tmp_path, WORDS)
    log = change_log(decide(theirs, [1], Kind.RELABEL, "攻击", "voir"))
    ours = imported(ours, sheet_bytes(log.assign(new_label="正常", note="vu")))
    assert change_log(ours)[["new_label", "note"]].to_numpy().tolist() == [["正常", "vu"]]


def test_only_decisions_on_single_rows_reach_rows_that_are_held_out_here(tmp_path):
    theirs, ours = sessions(tmp_path, WORDS, holdout=("part=b",))
    theirs = decide(decide(theirs, [8, 9], Kind.DROP, how="rule"), [10], Kind.DROP)
    content = sheet_bytes(change_log(theirs))
    assert read_change_log(ours, content, "log.csv").plan(ours, override=False).held_out == 1
    assert np.flatnonzero(imported(ours, content).decided.kind == Kind.DROP).tolist() == [8, 10]


@pytest.mark.parametrize(
    ("cell", "text", "same"),
    [
        ("1,5", "1.50", True),
        ("1.23457E+11", "123456789012", True),
        ("123456789013", "123456789012", False),
        ("02-Jan", "1-2", True),
        ("1-3", "1-2", False),
        ("DoS 2", "DoS-1", False),
        ("FAUX", "False", True),
        ("FAUX", "True", False),
        ("Å\uf181oÅ›", "Łoś", True),
        ("", "DoS", False),
    ],
)
def test_what_a_spreadsheet_makes_of_a_cell(cell, text, same):
    assert may_be(cell, text) == same
