"""An export depends on the decisions that it names, and on nothing hidden."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import Analyst
from ncrt_core.session.bulk_actions import Batch
from ncrt_core.session.session import open_session
from ncrt_core.workspace.scans import move_thresholds
from tests.helpers import decide, labels_now, open_file

ACCEPT = ("export", "flows.csv", "--accept-all", "--out", "out.csv")
RULE = """
[[rule]]
name = "{}"
replace = "ok"
with = "{}"
where = [{{ column = "size", min = {}, max = {} }}]
"""


@pytest.fixture
def small(ncrt):
    for name, start in (("a.csv", 0), ("b.csv", 10)):
        sizes = range(start, start + 6)
        pd.DataFrame({"size": sizes, "label": ["ok"] * 5 + ["DoS"]}).to_csv(name, index=False)

    def with_rules(*rules, paths=("a.csv",)):
        Path("rules.toml").write_text("".join(RULE.format(*rule) for rule in rules))
        return ncrt("export", *paths, "--rules", "rules.toml", "--merge", "--out", "out.csv")

    return with_rules


def labels(name="out.csv"):
    return " ".join(pd.read_csv(name)["label"])


def changed():
    return set(np.flatnonzero(pd.read_csv("out.csv")["label"] != pd.read_csv("flows.csv")["label"]))


def noisy(session):
    return np.flatnonzero(session.refreshed().status == Status.NOISY).tolist()


def test_accept_all_again_replaces_its_own_action_and_nobody_elses(ncrt, session):
    ann = open_session(session.workspace, session.dataset, Analyst("ann", "ann"))
    decide(ann, [0], Kind.ACCEPT, "Worm", how="accept all")
    ncrt(*ACCEPT)
    first = changed()
    move_thresholds(session.workspace, session.scan.id, {"min_confidence": 0.999})
    said = ncrt(*ACCEPT)
    assert changed() == {0, *noisy(session)} < first
    assert "replaces its earlier run, #2" in ncrt.told
    assert re.search(r"#1 +ann +1 +changed", said)
    assert re.search(rf"#4 .* {len(changed()) - 1} +changed +accept all.* 99\.9%", said)
    ncrt(*ACCEPT)
    assert session.refreshed().history.last_number == 4
    move_thresholds(session.workspace, session.scan.id, {"min_support": 0})
    ncrt(*ACCEPT)
    assert changed() == {0}


def test_accept_all_leaves_what_accept_unlabelled_did(ncrt, session):
    flows = pd.read_csv("flows.csv")[::4]
    flows.assign(label=flows["label"].mask(flows.index < 200)).to_csv("new.csv", index=False)
    ncrt("scan", "new.csv")
    ncrt("export", "new.csv", "--accept-all", "--accept-unlabelled", "--out", "first.csv")
    ncrt("export", "new.csv", "--accept-all", "--out", "out.csv")
    assert pd.read_csv("out.csv")["label"][:50].notna().sum() > 40
    assert Path("out.csv").read_bytes() == Path("first.csv").read_bytes()


def test_a_corrected_rule_replaces_its_run_and_leaves_the_others(ncrt, small):
    said = small(("flood", "D0S", 0, 2), ("flood: slow", "Slow", 4, 4))
    assert 'creates the new classes "D0S" and "Slow"' in said
    said = small(("flood", "DoS", 0, 1))
    assert labels() == "DoS DoS ok ok Slow DoS"
    assert "D0S" not in said
    assert "rule: flood: slow" in said
    small(("flood", "DoS", 99, 99))
    assert labels() == "ok ok ok ok Slow DoS"


def test_two_rules_of_one_name_in_a_file_both_apply(small):
    for _ in range(2):
        small(("flood", "DoS", 0, 0), ("flood", "DoS", 2, 2))
        assert labels() == "DoS ok DoS ok ok DoS"


def test_a_rule_is_replaced_only_in_the_files_that_it_is_run_on(ncrt, small):
    small(("flood", "DoS", 4, 10), paths=("a.csv", "b.csv"))
    small(("flood", "DoS", 0, 0))
    ncrt("export", "a.csv", "b.csv", "--out", "both")
    assert labels("both/a.csv") == "DoS ok ok ok ok DoS"
    assert labels("both/b.csv") == "DoS ok ok ok ok DoS"
    assert len(ncrt("history", "b.csv").splitlines()) == 1


def test_a_decision_made_while_the_export_is_written_stands(ncrt, session, monkeypatch):
    kept, *others = noisy(session)
    record = Batch.record

    def overtaken(self, note):
        monkeypatch.setattr(Batch, "record", record)
        decide(session, [kept], Kind.KEEP)
        record(self, note)

    monkeypatch.setattr(Batch, "record", overtaken)
    assert f"changed {len(others)} labels" in ncrt(*ACCEPT)
    assert "decided meanwhile" in ncrt.told
    assert changed() == set(others)
    assert session.refreshed().decided.kind[kept] == Kind.KEEP


def test_an_export_that_cannot_be_recorded_is_not_written(ncrt, session):
    with (session.workspace.folder / "workspace.sqlite").open("r+b") as file:
        file.seek(18)
        file.write(b"\x03")  # a write version that makes SQLite treat it as read-only
    ncrt(*ACCEPT, fails="read-only")
    assert not list(Path().glob("*out.csv"))


def test_history_numbers_the_actions_and_undo_takes_back_any_one(ncrt, small, workspace):
    assert "Nothing has been decided" in ncrt("history", "a.csv")
    ncrt("undo", "a.csv", fails="no action to undo")
    small(("one", "DoS", 0, 0), ("two", "DoS", 1, 1), ("three", "DoS", 2, 2))
    session = open_session(workspace, open_file(workspace, "a.csv"))
    assert "one" in ncrt("undo", "a.csv", 1)
    assert "three" in ncrt("undo", "a.csv")
    assert " ".join(labels_now(session.refreshed())) == "ok DoS ok ok ok DoS"
    lines = ncrt("history", "a.csv").splitlines()
    assert [line.split()[0] for line in lines] == ["1", "2", "3", "4", "5"]
    assert [line.split()[0] for line in lines if "[undone]" in line] == ["1", "3"]
    ncrt("undo", "a.csv", 1, fails="undone already")
    ncrt("undo", "a.csv", 4, fails="decides nothing")
    ncrt("undo", "b.csv", 2, fails="no action 2")
    ncrt("undo", "a.csv", "--label", "label", "b.csv", fails="unrecognized arguments: b.csv")
    assert "two" in ncrt("undo", "a.csv", "--label", "label", 2)


def test_an_answer_for_a_second_label_that_is_not_there_is_refused(ncrt, small):
    answer = "--second-label", "size:DoS=1"
    ncrt("export", "a.csv", *answer, "--out", "out.csv", fails='no column "size". It has none.')


def test_an_export_mentions_injected_noise(ncrt, session):
    said = ncrt("export", "flows.csv", "--noise", "uniform-20", "--out", "out.csv")
    assert f"injected noise (uniform-20, seed 0) in {len(changed()):,} labels" in said
