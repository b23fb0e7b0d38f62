"""`ncrt undo`: take one action back."""

from argparse import Namespace

from ncrt_core.cli.history import action_line
from ncrt_core.cli.reading import session_from
from ncrt_core.cli.terminal import say, say_table
from ncrt_core.session.unapplied import require_clear_label


def run(args: Namespace) -> None:
    session = session_from(args)
    if args.label is None:
        require_clear_label(session.workspace, session.dataset)
    action = session.undo(args.number)
    say(f"Undid action {action.number}:")
    say_table([action_line(action)])
