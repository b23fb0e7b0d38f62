"""What the review screen is sent, beside its cards."""

from collections.abc import Callable
from typing import Any

from ncrt_core.identifiers import fingerprint
from ncrt_core.review.history import FINDING, GROUP, Action, action_words
from ncrt_core.schema.overview import class_counts
from ncrt_core.schema.shown_columns import context_columns
from ncrt_core.session.session import Session
from ncrt_core.session.spot_checks import HOW
from ncrt_core.workspace.maps import load_map

UNDO_DEPTH, RECENT = 100, 500
BACKDROP = 2_500
BY_KEY = ("row", GROUP, FINDING, HOW, "undo", "redo")


def queue_name(session: Session, *parts: object) -> str:
    """When it changes, the browser starts the queue afresh."""
    bulk = [action.number for action in session.history.actions if action.act.how not in BY_KEY]
    return fingerprint(session.scan.id, session.scan.thresholds, bulk[-1:], *parts)


def _entries(actions: list[Action], reaches: Callable[[Action], bool]) -> list[dict[str, object]]:
    entries: list[dict[str, object]] = []
    for action in list(filter(reaches, actions))[-UNDO_DEPTH:]:
        how, words = action.act.how, action_words(action)
        key = str(action.decisions[0].rows[0]) if how in ("row", HOW) else None
        words = words if how == "row" else f"{words} ({how})"
        entries.append({"id": action.act.id, "how": how, "key": key, "words": words})
    return entries


def screen_data(session: Session, reaches: Callable[[Action], bool]) -> dict[str, Any]:
    """`reaches` says which of the analyst's actions the undo and redo keys may act on."""
    history, scan, data = session.history, session.scan, session.data
    places, recent = load_map(session.workspace, scan.id).places, history.actions[-RECENT:]
    labels = [*class_counts(session.without_noise), *session.decided.names, *session.result.labels]
    return {
        "stamp": {"dataset": session.dataset.id, "scan": scan.id, "thresholds": scan.thresholds},
        "last": history.last_number,
        "labels": list(dict.fromkeys(labels)),
        "columns": list(data.table.frame),
        "label_column": data.label,
        "context": context_columns(data),
        "backdrop": places[:: 1 + len(places) // BACKDROP].astype(float).round(3).tolist(),
        "undoable": _entries(history.undoable(session.analyst), reaches),
        "redoable": _entries(history.redoable(session.analyst), reaches),
        "known": [action.act.id for action in recent],
        "undone": [action.act.id for action in recent if action.undone],
    }
