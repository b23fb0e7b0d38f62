"""`ncrt undo`: take one action back."""

from argparse import Namespace

from ncrt_core.cli.history import action_line, look_up
from ncrt_core.cli.terminal import say, say_table
from ncrt_core.errors import InputError
from ncrt_core.review.history import UNDO, Action
from ncrt_core.session.session import Desk
from ncrt_core.session.unapplied import require_clear_label
from ncrt_core.workspace.action_log import reverse


def run(options: Namespace) -> None:
    desk = look_up(options)
    if options.label is None:
        require_clear_label(desk.workspace, desk.dataset)
    action = _last(desk) if options.number is None else _numbered(desk, options.number)
    reverse(desk.workspace, desk.act(UNDO), action.act.id)
    say(f"Undid action {action.number}:")
    say_table([action_line(action)])


def _last(desk: Desk) -> Action:
    if not (actions := desk.history.not_undone()):
        raise InputError(f"{desk.dataset.title} has no action to undo.")
    return actions[-1]


def _numbered(desk: Desk, number: int) -> Action:
    action = next((a for a in desk.history.actions if a.number == number), None)
    if action is None:
        raise InputError(f"{desk.dataset.title} has no action {number}. See `ncrt history`.")
    if action.target is not None:
        raise InputError(
            f"Action {number} is the {action.act.how} of {action.target}, and decides nothing. "
            "Give the number of a decision."
        )
    if action.undone:
        raise InputError(f"Action {number} is undone already.")
    return action
