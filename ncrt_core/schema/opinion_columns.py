"""The columns that hold a second opinion: one of verdicts or scores, or one for each class."""

from collections.abc import Sequence

import pandas as pd

from ncrt_core.errors import InputError
from ncrt_core.io.cells import is_numeric
from ncrt_core.io.names import find_column, in_quotes, words
from ncrt_core.io.table import Table
from ncrt_core.schema.labelled_table import Labels
from ncrt_core.schema.labels import class_meant
from ncrt_core.schema.options import TableOptions

REASON = "the second opinion"


def find_opinion_columns(table: Table, options: TableOptions) -> tuple[str, ...]:
    if not options.opinion:
        return ()
    names = [str(name) for name in table.frame]

    def found(wanted: Sequence[str]) -> list[str]:
        return [find_column(name, names, where=table.name) for name in wanted]

    columns = tuple(dict.fromkeys(found(options.opinion)))
    if used := [name for name in found(options.use) if name in columns]:
        raise InputError(
            f'"{used[0]}" is the second opinion, which is never a feature.',
            command='To have no second opinion, pass --opinion "".',
            dashboard="Clear “Second opinion” first.",
        )
    return columns


def classes_named(cells: pd.DataFrame, labels: Labels) -> tuple[str, ...]:
    """For columns of probabilities, each one's class: `p_DoS` is about DoS.

    One that is about no class of the table keeps its own name.
    """
    named = tuple(_class_in(str(name), labels) for name in cells)
    known = [name for name in named if name in labels.names]
    if not all(is_numeric(cells[name]) for name in cells) or len(set(known)) < max(len(known), 2):
        raise InputError(
            f"A second opinion in several columns ({in_quotes(list(cells))}) must hold class "
            "probabilities, with each column named after its class, as in "
            f'"p_{next(iter(labels.names), "benign")}". Give one column for verdicts.'
        )
    return named


def _class_in(column: str, labels: Labels) -> str:
    if (code := class_meant(column, labels)) is not None:
        return labels.names[code]
    own = f" {' '.join(words(column))} "
    inside = [name for name in labels.names if f" {' '.join(words(name))} " in own]
    return max(inside, key=len, default=column)
