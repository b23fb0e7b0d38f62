"""Opening files or a DataFrame in the workspace."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ncrt_core.api.frames import frame_source
from ncrt_core.api.inputs import ArrayLike, PathName, TableLike, given_table, say_held_out, warn
from ncrt_core.api.live_session import LiveSession
from ncrt_core.api.opinions import by_name_if_own, names_columns
from ncrt_core.schema.options import Grouping, Names
from ncrt_core.session.default_options import options_for
from ncrt_core.session.opening import open_dataset
from ncrt_core.session.session import Arguments, open_files, open_session
from ncrt_core.session.unapplied import unapplied_notes
from ncrt_core.workspace.store import open_workspace


def open(
    table: TableLike | ArrayLike,
    label: str | ArrayLike | None = None,
    *,
    workspace: PathName | None = None,
    ignore: Names = (),
    use: Names = (),
    holdout: Names | None = None,
    grouping: Grouping | None = None,
    benign: Names | None = None,
    fields: Mapping[str, str | None] | None = None,
    opinion: Names | ArrayLike | None = None,
) -> LiveSession:
    """The table's session in the workspace, which the commands and the dashboard share.

    It takes what `scan` does. The same files, or an equal DataFrame, get their decisions back.
    """
    given, folder = given_table(table, label), None if workspace is None else Path(workspace)
    opinion = by_name_if_own(opinion, given)
    is_named = opinion is None or names_columns(opinion)
    options = given.roles(ignore, use) | {
        "holdout": holdout,
        "grouping": grouping,
        "benign": benign,
        "fields": fields,
        "opinion": opinion if is_named else None,
    }
    frame = given.source if isinstance(given.source, pd.DataFrame) else None
    if frame is None:
        session = open_files(folder, given.source, None, **options).stored()
    else:
        store = open_workspace(folder)
        with frame_source(store, frame) as sources:
            dataset = open_dataset(
                store, sources, options_for(store, sources, **options), temporary=True
            )
        session = replace(
            open_session(store, dataset), arguments=Arguments(omits_label=given.label is None)
        )
    if holdout is None:
        say_held_out(session.options)
    for note in unapplied_notes(session.workspace, session.dataset):
        warn(note)
    return LiveSession(session, frame, None if is_named else opinion)
