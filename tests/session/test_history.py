import shutil

import pandas as pd

from ncrt_core.io.sources import find_sources
from ncrt_core.pipeline.injection.noise import Noise
from ncrt_core.review.decisions import Kind
from ncrt_core.review.history import REDO, UNDO
from ncrt_core.session.operations import apply_operations
from ncrt_core.session.session import open_session
from ncrt_core.session.spot_checks import latest_spot_check, start_spot_check
from ncrt_core.workspace.action_log import reverse
from ncrt_core.workspace.options import recall_options
from ncrt_core.workspace.store import open_workspace
from tests.helpers import decide, labels_now, open_file, operation, scan_file


def take_back(session, place, how=UNDO):
    reverse(session.workspace, session.act(how), session.history.actions[place].act.id)
    return session.refreshed()


def test_decisions_survive_a_rescan_with_other_columns_and_classes(session, tmp_path):
    decide(session, [5, 9], Kind.RELABEL, "Worm")
    later = scan_file(
        session.workspace, tmp_path / "flows.csv", ignore=("duration",), grouping="binary"
    )
    assert later.scan.id != session.scan.id
    assert list(labels_now(later)[[5, 9]]) == ["Worm", "Worm"]


def test_decisions_follow_their_file_when_it_is_renamed_or_joined_by_another(session, tmp_path):
    decide(session, [5], Kind.RELABEL, "Worm")
    more = pd.read_csv(tmp_path / "flows.csv").tail(100).rename(columns=str.upper)
    more.to_csv(tmp_path / "more.csv", index=False)
    renamed = (tmp_path / "flows.csv").rename(tmp_path / "monday.csv")
    both = open_session(
        session.workspace, open_file(session.workspace, tmp_path / "more.csv", renamed)
    )
    assert (labels_now(both) == "Worm").nonzero()[0].tolist() == [105]
    decide(both, [99, 100], Kind.DROP)
    assert (session.refreshed().decided.kind == Kind.DROP).nonzero()[0].tolist() == [0]


def test_a_dataset_with_injected_noise_shares_no_decision(session, tmp_path):
    noisy = open_file(session.workspace, tmp_path / "flows.csv", noise=Noise("uniform", 20))
    decide(open_session(session.workspace, noisy), [5], Kind.DROP)
    assert session.refreshed().decided.undecided.all()


def test_any_one_action_can_be_undone_and_redone(session):
    own = labels_now(session)[:3].tolist()
    session = decide(decide(session, [0, 1], Kind.RELABEL, "A"), [1, 2], Kind.RELABEL, "B")
    session = take_back(session, 0)
    assert labels_now(session)[:3].tolist() == [own[0], "B", "B"]
    session = take_back(session, 1)
    assert labels_now(session)[:3].tolist() == own
    assert [action.number for action in session.history.redoable(session.analyst)] == [1, 2]
    session = take_back(session, 0, REDO)
    assert labels_now(session)[:3].tolist() == ["A", "A", own[2]]
    assert len(session.history.actions) == 5
    assert decide(session, [7], Kind.KEEP).history.redoable(session.analyst) == []


def test_a_note_leaves_a_decision_standing(session):
    session = decide(decide(session, [0], Kind.RELABEL, "A"), [0], Kind.NOTE, note="why")
    assert (labels_now(session)[0], session.decided.kind[0]) == ("A", Kind.RELABEL)


def test_a_moved_workspace_opens_whole(session, tmp_path):
    decide(session, [0], Kind.RELABEL, "A")
    status = session.status
    (tmp_path / "flows.csv").unlink()
    moved = open_session(
        open_workspace(shutil.move(session.workspace.folder, tmp_path / "new")), session.dataset
    )
    assert labels_now(moved)[0] == "A"
    assert (moved.status == status).all()


def test_a_batch_that_is_sent_twice_counts_once(session):
    batch = [
        operation(session, "1", key="3", kind="relabel", label=" dos "),
        operation(session, "2", key="4", kind="drop"),
        operation(session, "3", key="2", how="undo"),
    ]
    for _ in range(2):
        receipt = apply_operations(session.workspace, session.analyst, batch)
        assert sorted(receipt.stored) == ["1", "2", "3"]
    session = session.refreshed()
    assert len(session.history.actions) == 3
    assert (labels_now(session)[3], session.decided.kind[4]) == ("DoS", Kind.UNDECIDED)


def test_a_refused_operation_does_not_hold_up_the_others(session):
    batch = [
        operation(session, "far", key="999999", kind="keep"),
        operation(session, "blank", key="1", kind="relabel", label=" "),
        operation(session, "odd", key="1", kind="shred"),
        operation(session, "gone", how="group", key="0", kind="keep", scan="deleted"),
        operation(session, "fine", key="1", kind="keep"),
    ]
    receipt = apply_operations(session.workspace, session.analyst, batch)
    assert (receipt.stored, set(receipt.refused)) == (["fine"], {"far", "blank", "odd", "gone"})


def test_a_groups_decision_spares_rows_left_out_or_decided_in_the_same_batch(session):
    group = pd.Series(session.result.group).mode()[0]
    first, second, *others = (session.result.group == group).nonzero()[0].tolist()
    batch = [
        operation(session, "1", key=str(first), kind="keep"),
        operation(
            session, "2", how="group", key=str(group), kind="relabel", label="X", without=[second]
        ),
    ]
    apply_operations(session.workspace, session.analyst, batch)
    assert (labels_now(session.refreshed()) == "X").nonzero()[0].tolist() == others


def test_a_spot_check_counts_its_own_answers_and_forgets_undone_ones(session):
    start_spot_check(session, 40)
    sample = latest_spot_check(session).sample
    right, wrong, unsure = ([row] for row in sample.rows[:3])
    session = decide(session, right, Kind.KEEP, sample.labels[0], how="spot check")
    session = decide(session, wrong, Kind.RELABEL, "Worm", how="spot check")
    session = decide(session, unsure, Kind.UNSURE, sample.labels[2], how="spot check")
    check = latest_spot_check(session)
    assert (list(check.answers.values()), check.outdated) == ([False, True, None], False)
    session = decide(take_back(session, 1), wrong, Kind.KEEP)
    check = latest_spot_check(session)
    assert (check.waiting[0], check.outdated) == (wrong[0], True)


def test_a_held_out_file_stays_held_out_under_a_new_name(session, tmp_path):
    pd.read_csv(tmp_path / "flows.csv").tail(100).to_csv(tmp_path / "test.csv", index=False)
    open_file(
        session.workspace, tmp_path / "flows.csv", tmp_path / "test.csv", holdout=("test.csv",)
    )
    sources = find_sources(
        [tmp_path / "flows.csv", (tmp_path / "test.csv").rename(tmp_path / "b.csv")]
    )
    assert recall_options(session.workspace, sources).holdout == ("b.csv",)
