"""`ncrt history`: the actions so far, numbered."""

from argparse import Namespace

from ncrt_core.cli.reading import desk_from, noise_from
from ncrt_core.cli.terminal import say, say_table, tell
from ncrt_core.io.sources import find_sources
from ncrt_core.review.history import Action, action_words
from ncrt_core.session.session import Desk
from ncrt_core.session.unapplied import stranded_notes
from ncrt_core.wording import counted
from ncrt_core.workspace.store import open_workspace


def run(options: Namespace) -> None:
    desk = look_up(options)
    if not desk.history.actions:
        say(f'Nothing has been decided about "{desk.dataset.label}" in {desk.dataset.title}.')
    spared = desk.history.spared()
    say_table(action_line(action, spared.get(action.number, 0)) for action in desk.history.actions)
    for note in stranded_notes(desk.workspace, desk.dataset):
        tell(note)


def look_up(options: Namespace) -> Desk:
    sources, workspace = find_sources(options.paths), open_workspace(options.workspace)
    return desk_from(options, workspace, sources, noise_from(options))


def action_line(action: Action, spared: int = 0) -> tuple[int | str, ...]:
    act = action.act
    what = (
        action_words(action) if action.decisions else f"of #{action.target}" * bool(action.target)
    )
    what += f" ({act.about})" * bool(act.about)
    what += " [undone]" * action.undone
    what += f" [not applied to {counted(spared, 'held-out row')}]" * bool(spared)
    return str(action.number), f"{act.at[:16].replace('T', ' ')} UTC", act.who, act.how, what
