import shutil

import pandas as pd

from ncrt_core.io.sources import find_sources
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import REDO, UNDO
from ncrt_core.session.operations import apply_operations
from ncrt_core.session.session import open_desk
from ncrt_core.session.spot_checks import latest_spot_check, start_spot_check
from ncrt_core.workspace.action_log import reverse
from ncrt_core.workspace.options import recall_choices
from ncrt_core.workspace.store import open_workspace
from tests.helpers import again, decide, labels_now, open_file, operation, scan_file


def take_back(desk, place, how=UNDO):
    reverse(desk.workspace, desk.act(how), desk.history.actions[place].act.id)
    return again(desk)


def test_decisions_survive_a_rescan_with_other_columns_and_classes(desk, tmp_path):
    decide(desk, [5, 9], Kind.RELABEL, "Worm")
    later = scan_file(
        desk.workspace, tmp_path / "flows.csv", ignore=("duration",), grouping="binary"
    )
    assert later.scan.id != desk.scan.id
    assert list(labels_now(later)[[5, 9]]) == ["Worm", "Worm"]


def test_decisions_follow_their_file_when_it_is_renamed_or_joined_by_another(desk, tmp_path):
    decide(desk, [5], Kind.RELABEL, "Worm")
    more = pd.read_csv(tmp_path / "flows.csv").tail(100).rename(columns=str.upper)
    more.to_csv(tmp_path / "more.csv", index=False)
    renamed = (tmp_path / "flows.csv").rename(tmp_path / "monday.csv")
    both = open_desk(desk.workspace, open_file(desk.workspace, tmp_path / "more.csv", renamed))
    assert (labels_now(both) == "Worm").nonzero()[0].tolist() == [105]
    decide(both, [99, 100], Kind.DROP)
    assert (again(desk).decided.kind == Kind.DROP).nonzero()[0].tolist() == [0]


def test_a_dataset_with_injected_noise_shares_no_decision(desk, tmp_path):
    noisy = open_file(desk.workspace, tmp_path / "flows.csv", noise=Noise("uniform", 20))
    decide(open_desk(desk.workspace, noisy), [5], Kind.DROP)
    assert again(desk).decided.undecided.all()


def test_any_one_action_can_be_undone_and_redone(desk):
    own = labels_now(desk)[:3].tolist()
    desk = decide(decide(desk, [0, 1], Kind.RELABEL, "A"), [1, 2], Kind.RELABEL, "B")
    desk = take_back(desk, 0)
    assert labels_now(desk)[:3].tolist() == [own[0], "B", "B"]
    desk = take_back(desk, 1)
    assert labels_now(desk)[:3].tolist() == own
    assert [action.number for action in desk.history.redoable(desk.analyst)] == [1, 2]
    desk = take_back(desk, 0, REDO)
    assert labels_now(desk)[:3].tolist() == ["A", "A", own[2]]
    assert len(desk.history.actions) == 5
    assert decide(desk, [7], Kind.KEEP).history.redoable(desk.analyst) == []


def test_a_note_leaves_a_decision_standing(desk):
    desk = decide(decide(desk, [0], Kind.RELABEL, "A"), [0], Kind.NOTE, note="why")
    assert (labels_now(desk)[0], desk.decided.kind[0]) == ("A", Kind.RELABEL)


def test_a_moved_workspace_opens_whole(desk, tmp_path):
    decide(desk, [0], Kind.RELABEL, "A")
    status = desk.status
    (tmp_path / "flows.csv").unlink()
    moved = open_desk(
        open_workspace(shutil.move(desk.workspace.folder, tmp_path / "new")), desk.dataset
    )
    assert labels_now(moved)[0] == "A"
    assert (moved.status == status).all()


def test_a_batch_that_is_sent_twice_counts_once(desk):
    batch = [
        operation(desk, "1", key="3", kind="relabel", label=" dos "),
        operation(desk, "2", key="4", kind="drop"),
        operation(desk, "3", key="2", how="undo"),
    ]
    for _ in range(2):
        assert sorted(apply_operations(desk.workspace, desk.analyst, batch).stored) == [
            "1",
            "2",
            "3",
        ]
    desk = again(desk)
    assert len(desk.history.actions) == 3
    assert (labels_now(desk)[3], desk.decided.kind[4]) == ("DoS", Kind.UNDECIDED)


def test_a_refused_operation_does_not_hold_up_the_others(desk):
    batch = [
        operation(desk, "far", key="999999", kind="keep"),
        operation(desk, "blank", key="1", kind="relabel", label=" "),
        operation(desk, "odd", key="1", kind="shred"),
        operation(desk, "gone", how="group", key="0", kind="keep", scan="deleted"),
        operation(desk, "fine", key="1", kind="keep"),
    ]
    receipt = apply_operations(desk.workspace, desk.analyst, batch)
    assert (receipt.stored, set(receipt.refused)) == (["fine"], {"far", "blank", "odd", "gone"})


def test_a_groups_decision_spares_rows_left_out_or_decided_in_the_same_batch(desk):
    group = pd.Series(desk.findings.group).mode()[0]
    first, second, *others = (desk.findings.group == group).nonzero()[0].tolist()
    batch = [
        operation(desk, "1", key=str(first), kind="keep"),
        operation(
            desk, "2", how="group", key=str(group), kind="relabel", label="X", without=[second]
        ),
    ]
    apply_operations(desk.workspace, desk.analyst, batch)
    assert (labels_now(again(desk)) == "X").nonzero()[0].tolist() == others


def test_a_spot_check_counts_its_own_answers_and_forgets_undone_ones(desk):
    start_spot_check(desk, 40)
    sample = latest_spot_check(desk).sample
    right, wrong, unsure = ([row] for row in sample.rows[:3])
    desk = decide(desk, right, Kind.KEEP, sample.labels[0], how="spot check")
    desk = decide(desk, wrong, Kind.RELABEL, "Worm", how="spot check")
    desk = decide(desk, unsure, Kind.UNSURE, sample.labels[2], how="spot check")
    check = latest_spot_check(desk)
    assert (list(check.answers.values()), check.outdated) == ([False, True, None], False)
    desk = decide(take_back(desk, 1), wrong, Kind.KEEP)
    check = latest_spot_check(desk)
    assert (check.waiting[0], check.outdated) == (wrong[0], True)


def test_a_held_out_file_stays_held_out_under_a_new_name(desk, tmp_path):
    pd.read_csv(tmp_path / "flows.csv").tail(100).to_csv(tmp_path / "test.csv", index=False)
    open_file(desk.workspace, tmp_path / "flows.csv", tmp_path / "test.csv", holdout=("test.csv",))
    sources = find_sources(
        [tmp_path / "flows.csv", (tmp_path / "test.csv").rename(tmp_path / "b.csv")]
    )
    assert recall_choices(desk.workspace, sources).holdout == ("b.csv",)
