"""The keyboard-driven review screen (assets/workbench.js), and the queues of single rows."""

from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
import streamlit as st

from ncrt_core.review.history import Action
from ncrt_core.session.queues import is_revisiting, waiting_rows
from ncrt_core.session.selection import BY_HELD_OUT
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import HOW, SpotCheck
from ncrt_core.session.views.cards import Card
from ncrt_core.session.views.row_cards import blind_cards, row_cards
from ncrt_core.session.views.workbench import queue_name, screen_data
from ncrt_core.wording import counted
from pages.common.tab import narrow, outbox_name, selection
from pages.components.mounting import last_sent, mount
from pages.components.outbox import receipt

ROWS_AHEAD = 100  # what the browser can go through without the server


class Position(msgspec.Struct, frozen=True):
    """Where the analyst is in a queue."""

    queue: str
    passed: frozenset[str] = frozenset()  # the keys that they have passed over
    split: tuple[str, ...] = ()
    start: str | None = None  # the group that they jumped to
    sort: str = "rank"
    reverse: bool = False


def position_in(queue: str, start: str | None = None) -> Position:
    sent = last_sent("workbench", "position")
    if sent and sent["queue"] == queue:
        return msgspec.convert(sent, Position)
    order = {name: sent[name] for name in ("sort", "reverse")} if sent else {}
    return Position(queue, start=start, **order)


def review_rows(session: Session) -> None:
    steps = selection(session)
    position = position_in(queue_name(session, "rows", repr(steps)))
    waiting, held_out = waiting_rows(session, steps)
    waiting[[int(key) for key in position.passed]] = False
    rows = session.review_order[waiting[session.review_order]]
    cards = row_cards(session, rows[:ROWS_AHEAD]) if len(rows) else []
    show_cards(session, "row", position, cards, len(rows))
    if held_out:
        with st.container(horizontal=True, vertical_alignment="center"):
            which = "selected" if steps else "doubted"
            st.caption(
                f"Not in this queue: {counted(held_out, f'{which} held-out row')}.", width="content"
            )
            st.button("Review them one by one", on_click=narrow, args=(session, BY_HELD_OUT))


def review_sample(session: Session, check: SpotCheck) -> None:
    position = position_in(queue_name(session, check.id))
    rows = np.array([row for row in check.waiting if str(row) not in position.passed], dtype=int)
    cards = blind_cards(session, rows[:ROWS_AHEAD])
    show_cards(session, HOW, position, cards, len(rows), reaches=check.is_about)


def show_cards(
    session: Session,
    how: str,
    position: Position,
    cards: list[Card],
    total: int,
    *,
    reaches: Callable[[Action], bool] = lambda action: True,
    **ranking: object,
) -> None:
    """What the analyst asks for beside decisions is left in `st.session_state["asked"]`."""
    data: dict[str, Any] = screen_data(session, reaches) | msgspec.structs.asdict(position)
    data |= ranking | {
        "how": how,
        "workspace": outbox_name(),
        "cards": cards,
        "total": total,
        "passed": len(position.passed),
        "keeps_decided": how == "row" and is_revisiting(selection(session)),
        "refused": list(receipt().refused),
    }
    data["known"] += receipt().stored
    mount("workbench", data, position=None, ask=lambda asked: st.session_state.update(asked=asked))
