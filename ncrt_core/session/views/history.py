"""The history as the lines of a list."""

from collections.abc import Sequence

from ncrt_core.review.history import BULK_IMPORT, IMPORT, Action, Analyst, action_words
from ncrt_core.session.session import Session
from ncrt_core.wording import counted, listed


def history_lines(session: Session, actions: Sequence[Action]) -> list[dict[str, object]]:
    methods = {scan.id: scan.settings.config.method for scan in session.scans}
    skipped = session.history.skipped()
    return [_line(a, methods, session.analyst, skipped.get(a.number, 0)) for a in actions]


def _line(
    action: Action, methods: dict[str, str], analyst: Analyst, skipped: int
) -> dict[str, object]:
    act, scan = action.act, ""
    if act.scan and (limits := act.thresholds):
        scan = (
            f"{methods.get(act.scan, 'scan')} {act.scan[:6]}, θh {limits.max_entropy:g}, "
            f"θp {limits.min_support:g}, d {100 * limits.min_confidence:g}%"
        )
    notes = dict.fromkeys(decision.note for decision in action.decisions if decision.note)
    what = f"{act.how} of #{action.target}" if action.target else "no row of this table"
    what = action_words(action) if action.decisions else what
    return {
        "number": action.number,
        "id": act.id,
        "at": act.at,
        "who": act.who + " (you)" * (act.is_by(analyst) and act.how not in (IMPORT, BULK_IMPORT)),
        "how": act.how,
        "what": what + f"; not applied to {counted(skipped, 'held-out row')}" * bool(skipped),
        "about": act.about,
        "note": listed(list(notes), 3),
        "scan": scan,
        "reversible": bool(action.decisions),
        "undone": action.undone,
    }
