"""The keyboard-driven review screen (assets/workbench.js), and the queues that feed it."""

from collections.abc import Callable, Collection
from itertools import islice
from typing import Any

import numpy as np
import streamlit as st

from ncrt_core.review.group_parts import open_parts
from ncrt_core.review.history import Action
from ncrt_core.session.queues import is_revisiting, waiting_in_groups, waiting_rows
from ncrt_core.session.selection import BY_HELD_OUT, by_group
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import HOW, SpotCheck
from ncrt_core.session.views.cards import Card, blind_cards, group_cards, row_cards
from ncrt_core.session.views.workbench import queue_name, screen_data
from ncrt_core.wording import counted
from pages.common.tab import narrow, outbox_name, selection
from pages.components.mounting import last_sent, mount
from pages.components.outbox import receipt

ROWS_AHEAD, GROUPS_AHEAD = 100, 12  # what the browser can go through without the server


def _position(queue: str) -> tuple[Collection[str], Collection[str]]:
    """The keys that the analyst has passed over, and the groups that they have split."""
    sent = last_sent("workbench", "position")
    return (set(sent["passed"]), sent["split"]) if sent and sent["queue"] == queue else ((), ())


def review_rows(session: Session) -> None:
    steps = selection(session)
    queue = queue_name(session, "rows", repr(steps))
    waiting, held_out = waiting_rows(session, steps)
    waiting[[int(key) for key in _position(queue)[0]]] = False
    rows = session.review_order[waiting[session.review_order]]
    _show(
        session, "row", queue, row_cards(session, rows[:ROWS_AHEAD]) if len(rows) else [], len(rows)
    )
    if held_out:
        with st.container(horizontal=True, vertical_alignment="center"):
            which = "selected" if steps else "doubted"
            st.caption(
                f"Not in this queue: {counted(held_out, f'{which} held-out row')}.", width="content"
            )
            st.button("Review them one by one", on_click=narrow, args=(session, BY_HELD_OUT))


def review_groups(session: Session) -> None:
    steps = selection(session)
    queue = queue_name(session, "groups", repr(steps))
    passed, split = _position(queue)
    waiting = waiting_in_groups(session, steps)
    parts = (part for part in open_parts(session.result, waiting, split) if part[0] not in passed)
    cards = group_cards(session, list(islice(parts, GROUPS_AHEAD)))
    total = len(np.unique(session.result.group[waiting])) + len(split) - len(passed)
    _show(session, "group", queue, cards, max(total, len(cards)) if cards else 0)
    if steps:
        st.caption("These are whole groups: each has a selected row, and may have others.")
    if held_out := int(session.data.held_out.sum()):
        st.caption(f"Not in these groups: {counted(held_out, 'held-out row')}.")


def review_sample(session: Session, check: SpotCheck) -> None:
    queue = queue_name(session, check.id)
    passed = _position(queue)[0]
    rows = np.array([row for row in check.waiting if str(row) not in passed], dtype=int)
    _show(session, HOW, queue, blind_cards(session, rows[:ROWS_AHEAD]), len(rows), check.is_about)


def _show(
    session: Session,
    how: str,
    queue: str,
    cards: list[Card],
    total: int,
    reaches: Callable[[Action], bool] = lambda action: True,
) -> None:
    passed, split = _position(queue)
    data: dict[str, Any] = screen_data(session, reaches) | {
        "queue": queue,
        "how": how,
        "workspace": outbox_name(),
        "cards": cards,
        "total": total,
        "passed": len(passed),
        "split": split,
        "keeps_decided": how == "row" and is_revisiting(selection(session)),
        "refused": list(receipt().refused),
    }
    data["known"] += receipt().stored
    mount("workbench", data, position=None, open=lambda name: _open_group(session, name))


def _open_group(session: Session, name: str) -> None:
    narrow(session, by_group(name))
    st.session_state["view"] = "Selection"
