import numpy as np

from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.session.bulk_actions import decide_rows
from ncrt_core.session.queues import waiting_in_groups, waiting_rows
from ncrt_core.session.selection import BY_HELD_OUT, by_status
from ncrt_core.session.spot_checks import HOW, latest_spot_check, list_spot_checks, start_spot_check
from ncrt_core.session.views.group_cards import group_cards
from ncrt_core.session.views.row_cards import row_cards
from tests.helpers import decide, labels_now, scan_file


def test_held_out_rows_wait_only_when_nothing_else_is_selected(session, tmp_path):
    session = scan_file(session.workspace, tmp_path / "flows.csv", holdout=("dst_port=443",))
    held_out, noisy = session.data.held_out, session.status == Status.NOISY
    for steps, rows in [([], session.status != Status.CLEAN), ([by_status(Status.NOISY)], noisy)]:
        waiting, apart = waiting_rows(session, steps)
        assert (waiting == rows & ~held_out).all()
        assert apart == (rows & held_out).sum() > 0
        assert (waiting_rows(session, [*steps, BY_HELD_OUT])[0] == rows & held_out).all()
        assert not waiting_in_groups(session, steps)[held_out].any()
    start_spot_check(session, 500)
    assert not held_out[list(latest_spot_check(session).sample.rows)].any()


def test_no_row_is_offered_the_label_that_it_has(session):
    accepted, waiting, clean = session.review_order[[0, 1, -1]]
    rows = np.array([accepted, waiting, clean])
    first, second = (card.proposal for card in row_cards(session, rows[:2]))
    session = decide(session, [accepted], Kind.ACCEPT, first, note="plain to see")
    cards = row_cards(session, rows)
    assert [card.proposal for card in cards] == [None, second, None]
    accepting = decide_rows(np.isin(np.arange(len(session.status)), rows), Kind.ACCEPT, "", "")
    assert [d.rows.tolist() for d in accepting.decisions(session)] == [[waiting]]
    assert second != labels_now(session)[waiting]
    assert [[note.text for note in card.notes] for card in cards] == [["plain to see"], [], []]


def test_a_groups_card_shows_the_notes_on_its_rows(session):
    rows = np.flatnonzero(session.result.group == 0)
    outside = np.flatnonzero(session.result.group != 0)[0]
    session = decide(session, [*rows[:2], outside], Kind.NOTE, note="odd")
    (card,) = group_cards(session, [("0", rows)])
    assert [(note.text, note.rows) for note in card.notes] == [("odd", 2)]


def test_a_new_draw_is_reported_only_once_it_has_caught_up(session):
    def draw(size, answers):
        name = start_spot_check(session.refreshed(), size)
        check = list_spot_checks(session)[-1]
        for row in check.sample.rows[:answers]:
            decide(session, [row], Kind.KEEP, how=HOW)
        return name

    finished = draw(12, answers=12)
    draw(50, answers=3)
    assert latest_spot_check(session.refreshed()).id == finished
    later = draw(50, answers=12)
    assert latest_spot_check(session.refreshed()).id == later
