"""No export leaves decisions out without saying so."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from ncrt_core.io.sources import find_sources
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import UNDO
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.opening import open_dataset
from ncrt_core.session.session import open_session
from ncrt_core.workspace.action_log import reverse
from ncrt_core.workspace.disk import delete_dataset
from tests.helpers import append_row, decide, open_file, small_flows

CHANGED = "has changed since it was reviewed"


@pytest.fixture
def reviewed(ncrt, workspace):
    small_flows().assign(service=["http", "dns"] * 120).to_csv("flows.csv", index=False)
    return decide(
        open_session(workspace, open_file(workspace, "flows.csv")), [1], Kind.RELABEL, "worm"
    )


def test_a_copy_does_not_hide_that_the_original_changed(ncrt, workspace, reviewed):
    open_file(workspace, shutil.copy("flows.csv", "copy.csv"))
    pd.read_csv("flows.csv")[1:].to_csv("flows.csv", index=False)
    ncrt("export", "flows.csv", "--out", "out.csv", fails=CHANGED)
    ncrt("export", "copy.csv", "--out", "out.csv")
    assert pd.read_csv("out.csv")["label"][1] == "worm"


def test_an_upload_is_known_again_when_it_has_grown(ncrt, workspace):
    small_flows().to_csv("flows.csv", index=False)
    upload = open_dataset(workspace, find_sources(["flows.csv"]), TableOptions(), temporary=True)
    decide(open_session(workspace, upload), [1], Kind.DROP)
    append_row(Path("flows.csv"))
    ncrt("export", "flows.csv", "--out", "out.csv", fails=CHANGED)


def test_an_undone_decision_holds_up_no_export(ncrt, workspace, reviewed):
    reverse(workspace, reviewed.act(UNDO), reviewed.history.actions[0].act.id)
    append_row(Path("flows.csv"))
    assert "241 rows" in ncrt("export", "flows.csv", "--out", "out.csv")


def test_a_scan_of_another_column_makes_the_export_ask_which(ncrt, reviewed):
    ncrt("scan", "flows.csv", "--label", "service")
    assert 'decisions on the label column "label"' in ncrt.told
    ncrt("export", "flows.csv", "--out", "out.csv", fails="--label")
    small_flows(60, seed=3).assign(service="dns").to_csv("new.csv", index=False)
    ncrt("scan", "new.csv", "--like", "flows.csv", fails="--label")
    ncrt("scan", "new.csv", "--like", "flows.csv", "--label", "label")
    assert "with 1 decided row" in ncrt.told
    ncrt("export", "flows.csv", "--label", "label", "--out", "out.csv")
    assert pd.read_csv("out.csv")["label"][1] == "worm"


def test_a_deleted_dataset_does_not_lend_its_label_column(ncrt, workspace, reviewed):
    delete_dataset(workspace, open_file(workspace, "flows.csv", label="service"))
    assert "changed 1 label" in ncrt("export", "flows.csv", "--out", "out.csv")


def test_an_unchanged_export_that_was_opened_can_be_written_again(ncrt, workspace):
    small_flows().to_csv("flows.csv", index=False)
    ncrt("export", "flows.csv", "--out", "out.csv")
    decide(open_session(workspace, open_file(workspace, "out.csv")), [1], Kind.DROP)
    assert "239 rows" in ncrt("export", "flows.csv", "--out", "out.csv")
