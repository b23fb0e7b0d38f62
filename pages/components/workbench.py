"""The keyboard-driven review screen (assets/workbench.js), and the queues that feed it."""

from collections.abc import Callable, Collection
from itertools import islice

import numpy as np
import streamlit as st

from ncrt_core.identifiers import fingerprint
from ncrt_core.review.group_parts import open_parts
from ncrt_core.review.history import Action, action_words
from ncrt_core.schema.flow_fields import context_columns
from ncrt_core.schema.overview import class_counts
from ncrt_core.session.queues import is_revisiting, waiting_in_groups, waiting_rows
from ncrt_core.session.selection import ByGroup, ByHeldOut
from ncrt_core.session.session import Desk
from ncrt_core.session.spot_checks import HOW, SpotCheck
from ncrt_core.session.views.cards import Card, blind_cards, group_cards, row_cards
from ncrt_core.wording import counted
from ncrt_core.workspace.maps import load_map
from pages.common.tab import narrow, outbox_name, selection
from pages.components.mounting import last_sent, mount
from pages.components.outbox import receipt

ROWS_AHEAD, GROUPS_AHEAD = 100, 12  # what the browser can go through without the server
UNDO_DEPTH, RECENT = 100, 500
BACKDROP = 2_500
BY_KEY = ("row", "group", HOW, "undo", "redo")


def _queue_name(desk: Desk, *parts: object) -> str:
    """When it changes, the browser starts the queue afresh."""
    bulk = [action.number for action in desk.history.actions if action.act.how not in BY_KEY]
    return fingerprint(desk.scan.id, desk.scan.thresholds, bulk[-1:], *parts)


def _position(queue: str) -> tuple[Collection[str], Collection[str]]:
    """The keys that the analyst has passed over, and the groups that they have split."""
    sent = last_sent("workbench", "position")
    return (set(sent["passed"]), sent["split"]) if sent and sent["queue"] == queue else ((), ())


def review_rows(desk: Desk) -> None:
    steps = selection(desk)
    queue = _queue_name(desk, "rows", repr(steps))
    waiting, held_out = waiting_rows(desk, steps)
    waiting[[int(key) for key in _position(queue)[0]]] = False
    rows = desk.review_order[waiting[desk.review_order]]
    _show(desk, "row", queue, row_cards(desk, rows[:ROWS_AHEAD]) if len(rows) else [], len(rows))
    if held_out:
        with st.container(horizontal=True, vertical_alignment="center"):
            which = "selected" if steps else "doubted"
            st.caption(
                f"Not in this queue: {counted(held_out, f'{which} held-out row')}.", width="content"
            )
            st.button("Review them one by one", on_click=narrow, args=(desk, ByHeldOut()))


def review_groups(desk: Desk) -> None:
    steps = selection(desk)
    queue = _queue_name(desk, "groups", repr(steps))
    passed, split = _position(queue)
    waiting = waiting_in_groups(desk, steps)
    parts = (part for part in open_parts(desk.findings, waiting, split) if part[0] not in passed)
    cards = group_cards(desk, list(islice(parts, GROUPS_AHEAD)))
    total = len(np.unique(desk.findings.group[waiting])) + len(split) - len(passed)
    _show(desk, "group", queue, cards, max(total, len(cards)) if cards else 0)
    if steps:
        st.caption("These are whole groups: each has a selected row, and may have others.")
    if held_out := int(desk.data.held_out.sum()):
        st.caption(f"Not in these groups: {counted(held_out, 'held-out row')}.")


def review_sample(desk: Desk, check: SpotCheck) -> None:
    queue = _queue_name(desk, check.id)
    passed = _position(queue)[0]
    rows = np.array([row for row in check.waiting if str(row) not in passed], dtype=int)
    _show(desk, HOW, queue, blind_cards(desk, rows[:ROWS_AHEAD]), len(rows), check.is_about)


def _entries(actions: list[Action], reaches: Callable[[Action], bool]) -> list[dict[str, object]]:
    entries: list[dict[str, object]] = []
    for action in list(filter(reaches, actions))[-UNDO_DEPTH:]:
        how, words = action.act.how, action_words(action)
        key = str(action.decisions[0].rows[0]) if how in ("row", HOW) else None
        words = words if how == "row" else f"{words} ({how})"
        entries.append({"id": action.act.id, "how": how, "key": key, "words": words})
    return entries


def _show(
    desk: Desk,
    how: str,
    queue: str,
    cards: list[Card],
    total: int,
    reaches: Callable[[Action], bool] = lambda action: True,
) -> None:
    """`reaches` says which of the analyst's actions the undo and redo keys may act on."""
    history, places = desk.history, load_map(desk.workspace, desk.scan.id).places
    passed, split = _position(queue)
    data = {
        "queue": queue,
        "how": how,
        "stamp": {
            "dataset": desk.dataset.id,
            "scan": desk.scan.id,
            "thresholds": desk.scan.thresholds,
        },
        "workspace": outbox_name(),
        "last": history.last_number,
        "cards": cards,
        "total": total,
        "passed": len(passed),
        "split": split,
        "keeps_decided": how == "row" and is_revisiting(selection(desk)),
        "labels": list(
            dict.fromkeys(
                [*class_counts(desk.unspoiled), *desk.decided.names, *desk.findings.labels]
            )
        ),
        "columns": list(desk.data.table.frame),
        "label_column": desk.data.label,
        "context": context_columns(desk.data),
        "backdrop": places[:: 1 + len(places) // BACKDROP].astype(float).round(3).tolist(),
        "undoable": _entries(history.undoable(desk.analyst), reaches),
        "redoable": _entries(history.redoable(desk.analyst), reaches),
        "known": [action.act.id for action in history.actions[-RECENT:]] + receipt().stored,
        "undone": [action.act.id for action in history.actions[-RECENT:] if action.undone],
        "refused": list(receipt().refused),
    }
    mount("workbench", data, position=None, open=lambda name: _open_group(desk, name))


def _open_group(desk: Desk, name: str) -> None:
    narrow(desk, ByGroup(name))
    st.session_state["view"] = "Selection"
