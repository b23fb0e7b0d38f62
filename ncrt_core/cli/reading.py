"""From the flags that every command shares to a session."""

from argparse import Namespace
from typing import Any

from ncrt_core.errors import InputError
from ncrt_core.pipeline.injection.noise import Noise, parse_noise
from ncrt_core.schema.options import TableOptions
from ncrt_core.session.session import Session, open_files
from ncrt_core.session.unapplied import unapplied_notes
from ncrt_core.wording import listed


def table_flags(args: Namespace) -> dict[str, Any]:
    """As keywords for `TableOptions.updated`."""
    names = ("label", "ignore", "use", "holdout", "grouping", "benign", "opinion")
    fields = dict(args.field)
    if repeated := [meaning for meaning, column in args.field if fields[meaning] != column]:
        raise InputError(f"--field gives {repeated[0]} two columns. A flow field has one.")
    return {name: getattr(args, name) for name in names} | {"fields": fields}


def session_from(args: Namespace, **options: Any) -> Session:
    """Neither the files nor the options are stored."""
    return open_files(args.workspace, args.paths, noise_from(args), **table_flags(args), **options)


def session_notes(args: Namespace, session: Session) -> list[str]:
    return unapplied_notes(session.workspace, session.dataset) + holdout_notes(
        args, session.options
    )


def holdout_notes(args: Namespace, options: TableOptions) -> list[str]:
    """Says what is held out, where the command line did not."""
    if args.holdout is not None or not options.holdout:
        return []
    return [f"Holding out {listed(options.holdout)} as the test split. --no-holdout lets it in."]


def noise_from(args: Namespace) -> Noise | None:
    return None if args.noise in (None, "none") else parse_noise(args.noise, args.seed)
