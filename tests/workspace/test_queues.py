import numpy as np

from ncrt_core.methods.triage import Status
from ncrt_core.review.decisions import Kind
from ncrt_core.session.queues import waiting_in_groups, waiting_rows
from ncrt_core.session.selection import ByHeldOut, ByStatus, proposes_change
from ncrt_core.session.spot_checks import HOW, latest_spot_check, list_spot_checks, start_spot_check
from ncrt_core.session.views.cards import group_cards, row_cards
from tests.helpers import decide, labels_now, scan_file


def test_held_out_rows_wait_only_when_nothing_else_is_selected(desk, tmp_path):
    desk = scan_file(desk.workspace, tmp_path / "flows.csv", holdout=("dst_port=443",))
    held_out, noisy = desk.data.held_out, desk.status == Status.NOISY
    for steps, rows in [([], desk.status != Status.CLEAN), ([ByStatus(Status.NOISY)], noisy)]:
        waiting, apart = waiting_rows(desk, steps)
        assert (waiting == rows & ~held_out).all()
        assert apart == (rows & held_out).sum() > 0
        assert (waiting_rows(desk, [*steps, ByHeldOut()])[0] == rows & held_out).all()
        assert not waiting_in_groups(desk, steps)[held_out].any()
    start_spot_check(desk, 500)
    assert not held_out[list(latest_spot_check(desk).sample.rows)].any()


def test_no_row_is_offered_the_label_that_it_has(desk):
    accepted, waiting, clean = desk.review_order[[0, 1, -1]]
    rows = np.array([accepted, waiting, clean])
    first, second = (card.proposal for card in row_cards(desk, rows[:2]))
    desk = decide(desk, [accepted], Kind.ACCEPT, first, note="plain to see")
    cards = row_cards(desk, rows)
    assert [card.proposal for card in cards] == [None, second, None]
    assert proposes_change(desk)[rows].tolist() == [False, True, False]
    assert second != labels_now(desk)[waiting]
    assert [[note.text for note in card.notes] for card in cards] == [["plain to see"], [], []]


def test_a_groups_card_shows_the_notes_on_its_rows(desk):
    rows = np.flatnonzero(desk.findings.group == 0)
    outside = np.flatnonzero(desk.findings.group != 0)[0]
    desk = decide(desk, [*rows[:2], outside], Kind.NOTE, note="odd")
    (card,) = group_cards(desk, [("0", rows)])
    assert [(note.text, note.rows) for note in card.notes] == [("odd", 2)]


def test_a_new_draw_is_reported_only_once_it_has_caught_up(desk):
    def draw(size, answers):
        name = start_spot_check(desk.refreshed(), size)
        check = list_spot_checks(desk)[-1]
        for row in check.sample.rows[:answers]:
            decide(desk, [row], Kind.KEEP, how=HOW)
        return name

    finished = draw(12, answers=12)
    draw(50, answers=3)
    assert latest_spot_check(desk.refreshed()).id == finished
    later = draw(50, answers=12)
    assert latest_spot_check(desk.refreshed()).id == later
