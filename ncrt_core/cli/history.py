"""`ncrt history`: the actions so far, numbered."""

from argparse import Namespace

from ncrt_core.cli.reading import session_from
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.review.history import Action, action_words
from ncrt_core.session.unapplied import unapplied_notes
from ncrt_core.wording import counted


def run(args: Namespace) -> None:
    session = session_from(args)
    if not session.history.actions:
        say(f'Nothing has been decided about "{session.dataset.label}" in {session.dataset.title}.')
    skipped = session.history.skipped()
    say_table(
        action_line(action, skipped.get(action.number, 0)) for action in session.history.actions
    )
    for note in unapplied_notes(session.workspace, session.dataset):
        tell(note)


def action_line(action: Action, skipped: int = 0) -> tuple[int | str, ...]:
    act = action.act
    what = (
        action_words(action) if action.decisions else f"of #{action.target}" * bool(action.target)
    )
    what += f" ({act.about})" * bool(act.about)
    what += " [undone]" * action.undone
    what += f" [not applied to {counted(skipped, 'held-out row')}]" * bool(skipped)
    return str(action.number), f"{act.at[:16].replace('T', ' ')} UTC", act.who, act.how, what
