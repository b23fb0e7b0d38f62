"""Where the columns cannot tell two classes apart, no card urges a change."""

import numpy as np
import pytest

from ncrt_core.review.decisions import Kind
from ncrt_core.session.overlap_answers import Answers, count_answers
from ncrt_core.session.views.group_cards import group_cards
from ncrt_core.session.views.row_cards import row_cards
from tests.helpers import decide, scan_file
from tests.session.test_known_answers import rescan, table


@pytest.fixture
def overlapping(workspace, tmp_path):
    path, stray = table(tmp_path, "dos", "scan")
    return scan_file(workspace, path), np.flatnonzero(stray)


def test_rows_and_groups_in_an_overlap_offer_no_accept(overlapping):
    session, stray = overlapping
    for card in [*row_cards(session, stray[:5]), *group_cards(session, [("0", stray[:40])])]:
        assert (card.label, card.proposal, card.lookalike) == ("scan", None, "dos")
        assert "These columns cannot tell scan from dos." in card.remarks


def test_the_histograms_show_the_overlap(overlapping):
    session, stray = overlapping
    (card,) = row_cards(session, stray[:1])
    best = card.reasons[0]
    in_common = np.minimum(best.given, best.rival).sum()
    assert in_common == pytest.approx(len(stray) / (800 + len(stray)), abs=0.05)


def test_a_rescan_is_called_for_only_while_it_has_answers_to_learn_from(overlapping):
    session, stray = overlapping
    session = decide(session, stray[-40:], Kind.KEEP, how="selection")
    assert count_answers(session) == Answers(0, 0)
    for row in session.review_order[session.decided.undecided[session.review_order]][:35]:
        session = decide(session, [row], Kind.KEEP)
    assert count_answers(session).call_for_rescan
    assert count_answers(rescan(session)).unheard == 0
