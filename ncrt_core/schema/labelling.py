"""A table and the analyst's options, settled into a label, roles, flow fields and classes."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ncrt_core.arrays import UNLABELLED, BoolVector
from ncrt_core.errors import InputError
from ncrt_core.io.cells import fold, plain
from ncrt_core.io.limits import MAX_CLASSES
from ncrt_core.io.names import column_meant, find_column, holds_label_word, in_quotes
from ncrt_core.io.table import Table
from ncrt_core.schema.benign import chosen_benign, guess_benign
from ncrt_core.schema.families import group_classes
from ncrt_core.schema.flow_fields import CHOSEN, FlowFields, Samples, find_flow_fields
from ncrt_core.schema.holdout import find_holdout, suggest_holdout
from ncrt_core.schema.label_choice import (
    NEW_LABEL,
    UnclearLabel,
    choose_label,
    likely_labels,
    named_as_label,
)
from ncrt_core.schema.label_columns import LabelColumns
from ncrt_core.schema.label_forms import can_contradict, follows_the_label, is_second_label
from ncrt_core.schema.labelled_table import Column, LabelledTable, Labels
from ncrt_core.schema.labels import class_key, find_classes, notes_on_classes
from ncrt_core.schema.leaks import detector_scores, find_context
from ncrt_core.schema.opinion_columns import REASON, classes_named, find_opinion_columns
from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.published_names import published_names
from ncrt_core.schema.roles import assign_roles
from ncrt_core.schema.value_kinds import ColumnSample
from ncrt_core.schema.vocabulary import DETECTOR

_SECOND = "a second label, which would vouch for the label in doubt"
_FOLLOWS = "follows the label row by row, so it could only vouch for it"
_ADDED = "added, since the table has none"


class OneClass(InputError):
    """The table can only be judged against another."""


def label_table(table: Table, options: TableOptions) -> LabelledTable:
    holdout = find_holdout(table, options.holdout)
    opinion = find_opinion_columns(table, options)
    samples, fields, candidates = _survey(table, options, ~holdout.rows)
    label, why_label = _label_column(candidates, options)
    is_added = label not in candidates.names
    if is_added:
        frame = table.frame.assign(**{label: pd.Series(index=table.frame.index, dtype="str")})
        table = candidates.table = replace(table, frame=frame)
    if (meaning := fields.meaning_of(label)) and fields.reasons[meaning] == CHOSEN:
        raise InputError(f'"{label}" cannot be both the label and a flow field. Choose one.')
    others = [name for name in candidates.names if name != label]
    fields = fields.among(set(others))
    seconds = [name for name in others if is_second_label(candidates, name, label)]
    linked = tuple(name for name in seconds if can_contradict(candidates, name, label))
    cells, unset_cells, notes = _filled_from_coarse(candidates, label, linked)
    labels = find_classes(cells, ~holdout.rows)
    if len(labels.names) == 1 and UNLABELLED not in labels.codes and not options.like_label:
        raise OneClass(
            f'{table.name} has only one class in "{label}": "{labels.names[0]}". '
            "At least two are needed.",
            command="Add the files that hold the others, or scan it with --like.",
            dashboard="Add the files that hold the others, or open it as new traffic while a "
            "reviewed table is open.",
        )
    if len(opinion) > 1:
        classes_named(table.frame[list(opinion)], labels)
    if options.benign_classes:
        benign = chosen_benign(labels, options.benign_classes, where=table.name)
    else:
        benign = guess_benign(labels, candidates, linked, fields.tool)

    context = dict.fromkeys(seconds, _SECOND) | dict(candidates.context)
    context |= dict.fromkeys(linked, _SECOND)
    rest = [name for name in others if name not in context]
    followers = [name for name in rest if follows_the_label(candidates, name, label)]
    context |= dict.fromkeys(followers, _FOLLOWS) if followers != rest else {}
    scores = detector_scores(samples, fields, *_sides(labels, benign, ~holdout.rows))
    context = dict.fromkeys(scores, DETECTOR) | context
    context |= dict.fromkeys(holdout.columns, "says which rows are held out")
    context |= dict.fromkeys(opinion, REASON)
    if table.file_column:
        context[table.file_column] = "the file that the row came from"
    frame, columns, role_notes = assign_roles(
        table, Column(label, "label", why_label), context, options
    )
    frame[label] = cells
    likely = tuple(likely_labels(candidates)) if is_added else ()
    if is_added and not options.like_label:
        notes.append(
            f'No column looks like a label, so an empty "{label}" is added, for rules and '
            f"decisions to fill.{_offer(likely)}"
        )
    else:
        notes += notes_on_classes(cells, labels)
    return LabelledTable(
        table=replace(table, frame=pd.DataFrame(frame, copy=False)),
        label=label,
        columns=columns,
        fields=fields,
        labels=labels,
        families=group_classes(labels.names, options.grouping, benign),
        held_out=holdout.rows,
        benign_classes=benign,
        notes=(*table.notes, *notes, *role_notes),
        suggested_holdout=suggest_holdout(table),
        second_labels=linked,
        unset_cells=unset_cells,
        possible_labels=likely,
        opinion_columns=opinion,
    )


def require_labels(data: LabelledTable) -> None:
    """For those who ask for verdicts, and would take none as good news."""
    if data.has_classes:
        return
    has = "only one class" if data.labels.names else "no labels"
    raise InputError(
        f"{data.table.name} has {has} to judge.{_offer(data.possible_labels)}",
        command="Name its label column with --label, judge it by a reviewed table with --like, "
        "label it with `ncrt export --rules`, or explore it with `ncrt app`.",
    )


def label_column(table: Table, options: TableOptions) -> str:
    """One that the table has itself."""
    candidates = _survey(table, options, np.ones(len(table.frame), dtype=bool))[2]
    label = _label_column(candidates, options)[0]
    if label not in candidates.names:
        raise InputError(
            f"{table.name} has no label column.{_offer(tuple(likely_labels(candidates)))}",
            command="Name it with --label.",
        )
    return label


def _survey(
    table: Table, options: TableOptions, training: BoolVector
) -> tuple[Samples, FlowFields, LabelColumns]:
    """What the columns are, as far as that can be told without the label."""
    opinion = find_opinion_columns(table, options)
    if options.label and column_meant(options.label, list(table.frame)) in opinion:
        raise InputError(f'"{options.label}" cannot be both the label and a second opinion.')
    samples = {
        str(name): ColumnSample(str(name), column)
        for name, column in table.frame.items()
        if name != table.file_column and name not in opinion
    }
    fields = find_flow_fields(samples, options.fields or (), where=table.name)
    context = find_context(samples, fields)
    return samples, fields, LabelColumns(table, list(samples), training, fields, context)


def _label_column(candidates: LabelColumns, options: TableOptions) -> tuple[str, str]:
    """New traffic has the label column that it is judged against, its own, or none as yet."""
    table, wanted = candidates.table, options.label or options.like_label
    is_missing = wanted is None or column_meant(wanted, candidates.names) is None
    if wanted and is_missing and _may_add(candidates, options, wanted):
        return wanted, _ADDED
    if wanted is None or (is_missing and options.label is None):
        label, reason = choose_label(candidates) or (NEW_LABEL, _ADDED)
    else:
        if is_missing:
            own = {name: table.frame[name] for name in candidates.names}
            wanted = published_names(own).get(wanted, wanted)
        label, reason = find_column(wanted, candidates.names, where=table.name), CHOSEN
        with suppress(UnclearLabel):  # a remembered label keeps the reason it was found by
            found, why = choose_label(candidates) or ("", "")
            reason = why if found == label else reason
    if label in candidates.names and candidates.classes(label) is None:
        raise UnclearLabel(
            f'{table.name}: "{label}" has {table.frame[label].nunique():,} different values in '
            f"{len(table.frame):,} rows, so it is an id or a measurement, not a label (the limit "
            f"is {MAX_CLASSES:,} classes). Choose the column that names each row's class.",
            likely_labels(candidates),
        )
    return label, reason


def _may_add(candidates: LabelColumns, options: TableOptions, name: str) -> bool:
    is_expected = fold(name) in (NEW_LABEL, fold(options.like_label or NEW_LABEL))
    return is_expected and not named_as_label(candidates)


def _offer(names: tuple[str, ...]) -> str:
    return f" If one of these is the label, choose it: {in_quotes(names)}." * bool(names)


def _sides(
    labels: Labels, benign: tuple[str, ...], training: BoolVector
) -> tuple[BoolVector, BoolVector]:
    """Benign rows and the rest; with no benign class, the first class against the rest."""
    is_benign = np.isin(labels.codes, [labels.names.index(name) for name in benign] or [0])
    return is_benign & training, ~is_benign & training & (labels.codes != UNLABELLED)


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
    written = set(map(class_key, own.names))
    unset_cell = plain(cells[unset].value_counts(dropna=False).index[0])
    taken = [coarse.names[code] for code in np.unique(coarse.codes[unset])]
    note = f'Where "{label}" is unset, the class is taken from "{name}": {unset.sum():,} rows.'
    return filled, {c: unset_cell for c in taken if class_key(c) not in written}, [note]
