"""`ncrt undo`: take one action back."""

from argparse import Namespace

from ncrt_core.cli.history import action_line
from ncrt_core.cli.reading import session_from
from ncrt_core.cli.terminal import say, say_table


def run(args: Namespace) -> None:
    action = session_from(args).undo(args.number)
    say(f"Undid action {action.number}:")
    say_table([action_line(action)])
