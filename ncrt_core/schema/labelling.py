"""A table and the analyst's options, settled into a label, roles and classes."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold, plain
from ncrt_core.io.limits import MAX_CLASSES
from ncrt_core.io.names import find_name, holds_label_word
from ncrt_core.io.table import Table
from ncrt_core.schema.families import group_classes
from ncrt_core.schema.holdout import find_holdout, suggest_holdout
from ncrt_core.schema.label_columns import LabelColumns, UnclearLabel
from ncrt_core.schema.labelled_table import Column, LabelledTable, Labels
from ncrt_core.schema.labels import class_meant, find_classes, guess_benign, notes_on_classes
from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.roles import as_feature, context_by_layout, why_context
from ncrt_core.schema.vocabulary import is_plain_label_name

_CHOSEN = "chosen by you"


class OneClass(InputError):
    """The table can only be judged against another."""


def label_table(table: Table, options: TableOptions) -> LabelledTable:
    table, options = _with_label_column(table, options)
    holdout = find_holdout(table, options.holdout)
    candidates = LabelColumns(table, ~holdout.rows)
    label, why_label = _label_column(candidates, options)
    seconds = [n for n in candidates.names if n != label and candidates.is_second_label(n, label)]
    linked = tuple(name for name in seconds if candidates.can_contradict(name, label))
    cells, unset_cells, notes = _filled_from_coarse(candidates, label, linked)
    labels = find_classes(cells, ~holdout.rows)
    if len(labels.names) == 1 and not options.like_label:
        raise OneClass(
            f'{table.name} has only one class in "{label}": "{labels.names[0]}". '
            "At least two are needed.",
            command="Add the files that hold the others, or scan it with --like.",
            dashboard="Add the files that hold the others, or open it as new traffic while a "
            "reviewed table is open.",
        )
    context = dict.fromkeys(seconds, "a second label, which would vouch for the label in doubt")
    context |= context_by_layout(table.frame[candidates.names])
    context |= dict.fromkeys(holdout.columns, "says which rows are held out")
    if table.file_column:
        context[table.file_column] = "the file that the row came from"
    frame, columns, role_notes = _with_roles(
        table, Column(label, "label", why_label), context, options
    )
    frame[label] = cells
    benign = _benign(table, labels, options.benign)
    return LabelledTable(
        table=replace(table, frame=pd.DataFrame(frame, copy=False)),
        label=label,
        columns=columns,
        labels=labels,
        families=group_classes(labels.names, options.grouping, benign),
        held_out=holdout.rows,
        benign=benign,
        notes=(*table.notes, *notes, *notes_on_classes(cells, labels), *role_notes),
        suggested_holdout=suggest_holdout(table),
        second_labels=linked,
        unset_cells=unset_cells,
    )


def label_column(table: Table, options: TableOptions) -> str:
    return _label_column(LabelColumns(table, np.ones(len(table.frame), dtype=bool)), options)[0]


def _with_label_column(table: Table, options: TableOptions) -> tuple[Table, TableOptions]:
    """New traffic has the label column that it is judged against, its own, or none as yet."""
    wanted = options.like_label
    if not wanted or fold(options.label or wanted) != fold(wanted):
        return table, options
    if fold(wanted) not in map(fold, table.frame):
        if any(map(is_plain_label_name, table.frame)):
            return table, options
        frame = table.frame.assign(**{wanted: pd.Series(index=table.frame.index, dtype="str")})
        table = replace(table, frame=frame)
    return table, replace(options, label=wanted)


def _label_column(candidates: LabelColumns, options: TableOptions) -> tuple[str, str]:
    table = candidates.table
    if options.label is None:
        label, reason = candidates.choose()
    else:
        label, reason = find_name(options.label, candidates.names, where=table.name), _CHOSEN
        with suppress(UnclearLabel):  # a remembered label keeps the reason it was found by
            found, why = candidates.choose()
            reason = why if found == label else reason
    if candidates.classes(label) is None:
        raise UnclearLabel(
            f'{table.name}: "{label}" has {table.frame[label].nunique():,} different values in '
            f"{len(table.frame):,} rows, so it is an id or a measurement, not a label (the limit "
            f"is {MAX_CLASSES:,} classes). Choose the column that names each row's class.",
            candidates.likely(),
        )
    return label, reason


def _filled_from_coarse(
    candidates: LabelColumns, label: str, seconds: tuple[str, ...]
) -> tuple[pd.Series, dict[str, object], list[str]]:
    """The label's cells, where an unset detailed label takes the coarse one."""
    cells, own = candidates.table.frame[label], candidates.classes(label)
    assert own is not None
    if pd.api.types.is_numeric_dtype(cells) or not (own.codes == UNLABELLED).any():
        return cells, {}, []
    name = next((n for n in seconds if holds_label_word(n) and candidates.refines(label, n)), None)
    coarse = candidates.classes(name) if name else None
    if coarse is None:
        return cells, {}, []
    unset = (own.codes == UNLABELLED) & (coarse.codes != UNLABELLED)
    if not unset.any():
        return cells, {}, []
    filled = cells.astype("str").mask(unset, np.array(coarse.names, dtype=object)[coarse.codes])
    written = set(map(fold, own.names))
    unset_cell = plain(cells[unset].value_counts(dropna=False).index[0])
    taken = [coarse.names[code] for code in np.unique(coarse.codes[unset])]
    note = f'Where "{label}" is unset, the class is taken from "{name}": {unset.sum():,} rows.'
    return filled, {c: unset_cell for c in taken if fold(c) not in written}, [note]


def _with_roles(
    table: Table, label: Column, context: dict[str, str], options: TableOptions
) -> tuple[dict[str, pd.Series], tuple[Column, ...], list[str]]:
    names = [str(name) for name in table.frame.columns]
    ignored = {find_name(name, names, where=table.name) for name in options.ignore}
    used = {find_name(name, names, where=table.name) for name in options.use}
    if clash := sorted(used & (ignored | {label.name})):
        other = "the label" if clash[0] == label.name else "ignored"
        raise InputError(f'"{clash[0]}" cannot be both a feature and {other}. Choose one.')
    frame, columns, notes = {name: table.frame[name] for name in names}, [], []
    for name in names:
        if name == label.name:
            columns.append(label)
            continue
        reason = _CHOSEN if name in ignored else context.get(name)
        feature, note = frame[name], None
        if name in used or not reason:
            feature, note = as_feature(name, frame[name])
            reason = None if name in used else why_context(name, feature, is_first=not columns)
        if reason:
            columns.append(Column(name, "context", reason))
            continue
        frame[name] = feature
        notes += [note] if note else []
        if pd.api.types.is_numeric_dtype(feature):
            columns.append(Column(name, "number", _CHOSEN if name in used else "holds numbers"))
        else:
            columns.append(Column(name, "category", _CHOSEN if name in used else "holds text"))
    if all(column.role in ("label", "context") for column in columns):
        raise InputError(
            f"{table.name} has no feature columns, only a label and context.",
            command="Add measurements of the flows, or make a column a feature with --use.",
            dashboard="At least one column must be a measurement of the flows.",
        )
    return frame, tuple(columns), notes


def _benign(table: Table, labels: Labels, wanted: str | None) -> str | None:
    if wanted is None:
        return guess_benign(labels.names)
    code = class_meant(str(wanted), labels)
    if code is None:
        return find_name(wanted, labels.names, where=table.name, kind="class")
    return labels.names[code]
