"""Keeping second label columns true to the labels that change."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ncrt_core.arrays import BoolVector, IntMatrix, IntVector
from ncrt_core.io.cells import plain
from ncrt_core.io.document import NewCells
from ncrt_core.io.export.outputs import ExportOptions
from ncrt_core.io.names import find_name
from ncrt_core.schema.agreement import cross_counts
from ncrt_core.schema.edits.relabelling import Edits, Relabelling, cell_value, relabel
from ncrt_core.schema.labelled_table import LabelledTable, Labels
from ncrt_core.schema.labels import called_benign, class_key, class_meant, find_classes
from ncrt_core.schema.vocabulary import is_plain_label_name

_STRAY_SHARE = 1 / 3  # of a class's rows; a commoner value is not put down to wrong labels


@dataclass(frozen=True)
class Question:
    """What should `column` hold in rows that change to the class `label`?"""

    column: str
    label: str
    rows: int
    seen: tuple[str, ...]  # values that go with that class, or else all; commonest first


@dataclass(frozen=True, eq=False)
class SecondCells:
    cells: dict[str, NewCells]
    questions: list[Question]


def open_questions(data: LabelledTable, edits: Edits, options: ExportOptions) -> list[Question]:
    return second_cells(data, relabel(data, edits), options).questions


def second_cells(data: LabelledTable, after: Relabelling, options: ExportOptions) -> SecondCells:
    where = f"Among its second label columns, {data.table.name}"
    answers = {
        (find_name(column, data.second_labels, where=where), class_key(label)): text
        for (column, label), text in options.second_labels.items()
    }
    result = SecondCells({}, [])
    for name in data.second_labels if after.changed.any() else ():
        column = _SecondColumn(data, after, name)
        new, is_set = np.empty(len(after.codes), dtype=object), np.zeros_like(after.changed)
        moved = after.changed & after.kept & _rows_having(data, name)
        for code in np.unique(after.codes[moved]):
            fitting = column.fitting(code)
            rows = moved & (after.codes == code) & ~np.isin(column.codes, fitting)
            answer = answers.get((name, class_key(after.names[code])))
            if answer is not None:
                new[rows] = column.meant(answer)
            elif len(fitting) == 1:
                new[rows] = column.values[fitting[0]]
            elif rows.any():
                seen = column.texts(fitting)
                result.questions.append(Question(name, after.names[code], int(rows.sum()), seen))
                continue
            is_set |= rows
        if is_set.any():
            result.cells[name] = NewCells(np.flatnonzero(is_set), new[is_set].tolist())
    return result


class _SecondColumn:
    """A second label as codes, where 0 is an unset cell, counted against the classes."""

    def __init__(self, data: LabelledTable, after: Relabelling, name: str) -> None:
        self.data, self.name = data, name
        cells = data.table.frame[name]
        self.classes: Labels = find_classes(cells, ~data.held_out)
        self.codes: IntVector = self.classes.codes + 1
        unset = cells[self.codes == 0].value_counts(dropna=False)
        self.values = (plain(unset.index[0]) if len(unset) else None, *self.classes.values)
        having = _rows_having(data, name)

        def counted(rows: BoolVector) -> IntMatrix:
            shape = (len(after.names) + 1, len(self.values))
            return cross_counts(data.labels.codes[rows] + 1, self.codes[rows], shape)[1:]

        # A row that is being corrected is no witness for its old class, if there are others.
        trusted = counted(having & ~after.changed)
        self.counts = np.where(trusted.any(axis=1, keepdims=True), trusted, counted(having))

    def fitting(self, code: int) -> list[int]:
        """The values that go with a class, commonest first."""
        used = np.flatnonzero(self.counts.any(axis=0))
        if len(used) == 1 and self.counts.any(axis=1).sum() > 1:  # it tells no classes apart
            return used.tolist()
        own = self.counts[code]
        if not own.any():
            return []
        if flag := self._flag_for(code):
            return [flag]
        is_stray = (own < _STRAY_SHARE * own.sum()) & (own < self.counts.max(axis=0))
        is_stray[own.argmax()] = False
        return [int(v) for v in np.argsort(-own, kind="stable") if own[v] and not is_stray[v]]

    def meant(self, text: str) -> Any:
        code = class_meant(text, self.classes)
        if code is not None:
            return self.classes.values[code]
        return cell_value(self.data, self.name, text.strip()) if text.strip() else self.values[0]

    def texts(self, codes: list[int]) -> tuple[str, ...]:
        totals = pd.Series(self.counts.sum(axis=0))
        ranked = codes or totals[totals > 0].sort_values(ascending=False, kind="stable").index
        return tuple(("", *self.classes.names)[code] for code in ranked)

    def _flag_for(self, code: int) -> int | None:
        """An attack flag's value follows from its meaning, however many labels are wrong."""
        names, benign = self.classes.names, self.data.benign_classes
        off = called_benign(names)
        if len(names) != 2 or off is None or not benign or not is_plain_label_name(self.name):
            return None
        benign_codes, off_code = [*map(self.data.labels.names.index, benign)], names.index(off) + 1
        own = self.counts[benign_codes].sum(axis=0)
        others = self.counts.sum(axis=0) - own
        if own[off_code] * others.sum() <= others[off_code] * own.sum():
            return None  # the flag is no likelier to be off in benign rows, so it means otherwise
        if code in benign_codes:
            return off_code
        return 3 - off_code if self.counts[code, 3 - off_code] else None


def _rows_having(data: LabelledTable, column: str) -> BoolVector:
    having = np.ones(len(data.table.frame), dtype=bool)
    for part in data.table.parts:
        having[part.rows] = column in part.columns
    return having
